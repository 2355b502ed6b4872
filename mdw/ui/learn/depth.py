"""Lessons 5 and 6: over-smoothing, and what fusing the layers does about it."""

import numpy as np
import streamlit as st

from mdw.datasets.karate import karate
from mdw.figures.drawing import draw
from mdw.figures.lessons import coefficient_map, distance_lines, span, value_by_degree, value_lines
from mdw.figures.paint import by_value
from mdw.models.gcn import GCNLayer
from mdw.models.stack import run_layers
from mdw.models.weighting import fusion_coefficients
from mdw.teaching import lessons
from mdw.ui import view
from mdw.ui.components.charts import chart
from mdw.ui.components.graph import show_graph
from mdw.ui.learn.lesson import Lesson

DEEPEST = 40


def smoothing() -> None:
    club = lessons.unweighted(karate())
    values = lessons.smoothing(club, DEEPEST)
    network, charts = st.columns(2)
    with network:
        depth = view.number(
            "Depth", "rounds-of-averaging", 0, DEEPEST, 0, st.slider, help="Rounds of averaging."
        )
        paint = by_value("Value", values[depth], *span(values))
        show_graph(draw(club, paint._replace(sizes=np.full(club.node_count, 26))), "club", 310)
        st.caption("Zachary's karate club. Each node starts with a random number.")
    with charts:
        chart(value_lines(values, depth, 200), "values")
        if depth:  # at the start its axis would give the answer away
            limit = lessons.smoothed_out(club, values[0])
            chart(
                value_by_degree(values, depth, club.degrees, limit, 200),
                "by-degree",
                "Dashed: where endless averaging ends. The nodes are within "
                f"{np.abs(values[depth] - limit).max():.4f} of it.",
            )


def fusion() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        depth = view.number(
            "Depth", "fused-layers", 1, 16, 8, st.slider, width=380, help="The number of layers."
        )
        fused = view.toggle("Draw the fused states", "fused", help="Each times its coefficient.")
    found = lessons.fusion(karate(), depth)
    low, high = found.coefficients.min(), found.coefficients.max()
    heat, line = st.columns(2)
    with heat:
        chart(
            coefficient_map(found.coefficients, 320),
            "coefficients",
            f"They run from {low:.2f} to {high:.2f}."
            if depth > 1
            else "A single layer is its own total, so every coefficient is 1.",
        )
    with line:
        chart(
            distance_lines(found.plain, found.fused if fused else None, 320),
            "distance",
            f"From {found.plain[0]:.2f} in the input to {found.plain[-1]:.2g} in layer {depth}. "
            "These are untrained GCN layers on the karate club, with random features.",
        )


SMOOTHING = Lesson(
    "Over-smoothing",
    "Each GCN layer averages a node with its neighbours. A few rounds spread useful news, and "
    "very many wash it out. But a deep GCN usually breaks long before that, because it fails to "
    "train. The tour shows the experiment that tells the two apart.",
    "Slide the depth and watch the nodes' colours.",
    smoothing,
    {
        lessons.smoothing: "Only the averaging is repeated, with no $W$ and no ReLU in between.",
        GCNLayer.gather: "One round multiplies by the $\\hat A$ of lesson 2. Without edge types, "
        "`by_type` is None.",
    },
)
FUSION = Lesson(
    "Cosine fusion",
    "MDW-GCN adds up a node's states over all layers, and weighs each layer by its cosine with "
    "that total. A layer that agrees with the rest counts more, and an odd one out is turned "
    "down. Nothing here is learned.",
    "Set the depth to 1 and raise it. Then draw the fused states.",
    fusion,
    {
        fusion_coefficients: "`layers` holds the states of K layers and N nodes, each H wide.",
        run_layers: "`fuse` is the function above. It is called after the loop, so no layer "
        "ever gets a fused state.",
        lessons.fusion: "The experiment on this page.",
    },
)
