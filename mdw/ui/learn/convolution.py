"""Lessons 1 and 2: from images to graphs, and one GCN layer."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import streamlit as st

from mdw.figures.drawing import draw
from mdw.figures.lessons import number_grid, span
from mdw.figures.paint import by_value
from mdw.models.gcn import GCNLayer
from mdw.models.gin import GINLayer
from mdw.teaching import lessons
from mdw.ui import view
from mdw.ui.components.charts import chart
from mdw.ui.components.graph import show_graph
from mdw.ui.learn.lesson import Lesson

SIGNAL = np.array([1.0, 0, 0, 0, 0])
STEPS = {  # each one's formula, and how to read it
    "A": (r"A_{vu} \in \{0, 1\}", "It is 1 where two nodes are joined."),
    "A + I": (r"\tilde A = A + I", "A loop on each node lets it hear itself too."),
    "D": (r"D_{vv} = \textstyle\sum_u A_{vu}", "A node's degree is its row of $A$, added up."),
    "Laplacian": (
        "L = D - A",
        "Its rows add up to 0, so it measures how a node differs from its neighbours.",
    ),
    "Normalised": (
        r"\hat A = \tilde D^{-1/2} \, (A + I) \, \tilde D^{-1/2}, \quad \tilde D = D + I",
        "An edge counts less the busier its ends are.",
    ),
    "Product": (
        r"H' = \mathrm{ReLU}(\hat A H W)",
        "The input $H$ is 1 on node 0. Here $W = 1$; training would learn it.",
    ),
}


def pixels() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        kernel = view.switch("Kernel", "kernel", list(lessons.KERNELS), help="The 3 × 3 weights.")
        cut = view.number(
            "Edges cut, %",
            "cut",
            0,
            90,
            0,
            st.slider,
            step=10,
            width=200,
            help="Makes the grid irregular.",
        )
    on_grid = lessons.convolve_image(kernel)
    graph = lessons.pixel_graph(cut / 100)
    on_graph = lessons.convolve_graph(graph, kernel)
    ends = span(np.append(on_grid, on_graph))
    small, image, network = st.columns([3, 5, 5])
    with small:
        chart(number_grid(lessons.image(), "Image", 185, ("", ""), numbered=False), "image")
        chart(number_grid(np.array(lessons.KERNELS[kernel]), "Kernel", 150, ("", "")), "kernel")
    with image:
        chart(number_grid(on_grid, "Image convolution", 345, ends=ends), "convolved")
    with network:
        st.markdown("**Graph convolution**")
        show_graph(draw(graph, by_value("Result", on_graph, *ends), numbered=False), "pixels", 280)
    gap = np.abs(on_graph - on_grid.ravel()).max()
    st.markdown(
        "The two results are **identical**."
        if gap < 1e-5
        else f"The two results **differ**, by up to {gap:.3g}."
    )


def layer_steps() -> None:
    pairs = {f"{a}-{b}": (a, b) for a, b in combinations(range(len(SIGNAL)), 2)}
    chosen = [name for name in view.get("edges", "0-1,1-2,1-3,2-3,3-4").split(",") if name in pairs]
    view.bound(
        st.pills,
        "Edges",
        "edges",
        chosen,
        options=list(pairs),
        selection_mode="multi",
        help="Click to add or remove.",
    )
    angles = np.linspace(0, 2 * np.pi, len(SIGNAL), endpoint=False)
    graph = replace(
        lessons.small_graph(len(SIGNAL), [pairs[name] for name in chosen]),
        positions=np.stack([np.sin(angles), -np.cos(angles)], axis=1),
    )
    steps = lessons.gcn_steps(graph, SIGNAL)
    step = view.switch("Step", "step", list(steps), label_visibility="collapsed")
    formula, reading = STEPS[step]
    network, matrix = st.columns(2)
    with network:
        title, values = ("Output", steps[step][:, 0]) if step == "Product" else ("Input", SIGNAL)
        show_graph(draw(graph, by_value(title, values, *span(values))), "editable", 280)
    with matrix:
        st.latex(formula)
        axes = ("Feature" if step == "Product" else "Sender", "Node")
        chart(number_grid(steps[step], step, 250, axes), "matrix", reading)


IMAGES = Lesson(
    "From images to graphs",
    "An image convolution gives each pixel a weighted sum of itself and the eight around it. "
    "Join each pixel to those eight and the image is a graph, and the same sum works on any "
    "graph.",
    "Switch between the kernels, then cut edges.",
    pixels,
    {
        lessons.convolve_graph: "One weight for the node itself, and one for all its neighbours.",
        GINLayer.gather: "`propagate` is PyG's sum over each node's neighbours. Here `eps` is 0, "
        "and `scale` is None because the edges have no types or weights.",
    },
)
GCN = Lesson(
    "One GCN layer",
    "A GCN layer is one matrix product: ${H' = \\mathrm{ReLU}(\\hat A H W)}$. All of the graph "
    "is in $\\hat A$, which is built from the adjacency matrix in a few steps.",
    "Walk through the steps, then add or remove an edge.",
    layer_steps,
    {
        GCNLayer.forward: "`self.lin` multiplies by $W$, and `gather` by $\\hat A$.",
        GCNLayer.gather: "$\\hat A$ is never a full matrix: `entries` lists where $A + I$ is 1, "
        "and `norm` holds $\\hat A$ at those places. Without edge types, `by_type` is None.",
        GCNLayer.message: "PyG calls this with the sender `x_j` of every entry, and adds up the "
        "results for each receiver.",
    },
)
