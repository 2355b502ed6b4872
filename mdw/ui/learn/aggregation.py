"""Lessons 3 and 4: what an aggregator can tell apart, and whom it listens to."""

import numpy as np
import streamlit as st

from mdw.datasets.refinement import refine
from mdw.figures.drawing import HIGHLIGHT, Marks, draw
from mdw.figures.lessons import listening_bars
from mdw.figures.paint import LARGEST, SMALLEST, Paint
from mdw.figures.style import GREY, colour_of
from mdw.models.gat import GATLayer
from mdw.models.gin import GINLayer
from mdw.models.sage import SAGELayer, SAGEPoolLayer
from mdw.models.weighting import degree_weights
from mdw.teaching import lessons
from mdw.ui import view
from mdw.ui.components.charts import chart
from mdw.ui.components.graph import show_graph
from mdw.ui.learn.lesson import Lesson
from mdw.words import counted

HUBS = [(0, 1), (0, 2), (0, 3), (1, 4), (1, 5), (1, 6), (1, 7), (1, 8), (2, 9)]


def refinement() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        name = view.choose(
            "Two graphs", "pair", list(lessons.PAIRS), width=260, help="Can they be told apart?"
        )
        rounds = view.number(
            "Rounds", "rounds", 0, 3, 0, st.slider, width=200, help="Of WL, and the models' layers."
        )
    colours = lessons.wl_colours(name, rounds)
    for i, (column, graph, own) in enumerate(zip(st.columns(2), lessons.pair(name), colours)):
        with column:
            show_graph(draw(graph, by_colour(own), numbered=False), f"pair-{i}", 220)
    if sorted(colours[0]) == sorted(colours[1]):
        st.markdown(f"In round {rounds} the counts are **equal**: so far WL can't tell them apart.")
    else:
        st.markdown(f"In round {rounds} the counts **differ**: WL tells them apart.")
    with st.container(horizontal=True):
        for aggregator in lessons.AGGREGATORS:
            st.metric(
                f"{aggregator}, {counted(rounds, 'layer')}",
                "tells apart" if lessons.tells_apart(name, aggregator, rounds) else "can't tell",
                border=True,
                help="Whether an untrained model with one layer for each round gives the graphs "
                "different outputs. It reads the nodes out by the same sum, mean or max.",
            )


def by_colour(colours: np.ndarray) -> Paint:
    counts = [[f"× {n}", colour_of(c)] for c, n in enumerate(np.bincount(colours)) if n]
    legend = {"title": "Colour counts", "swatches": counts}
    return Paint(
        list(map(colour_of, colours)), np.full(len(colours), 20), [""] * len(colours), legend
    )


def listening() -> None:
    graph = lessons.small_graph(10, HUBS)
    node = view.get_number("listener", 0, 9, 2)  # not node 0, which the question is about
    heads = view.number(
        "Attention heads",
        "shown-heads",
        1,
        4,
        1,
        st.slider,
        width=200,
        help="Each has weights of its own.",
    )
    shares = lessons.listening(graph, node, heads)
    colours = {sender: colour_of(i) for i, sender in enumerate(shares.index)}
    paint = Paint(
        [colours.get(u, GREY) for u in range(graph.node_count)],
        SMALLEST + (LARGEST - SMALLEST) * graph.degrees / graph.degrees.max(),
        [""] * graph.node_count,
        {"title": "Size: degree. Edge width: share in MDW-GCN", "swatches": []},
    )
    network, bars = st.columns([2, 3])
    with network:
        edges = {
            (min(node, u), max(node, u)): {"color": HIGHLIGHT, "width": 1 + 18 * share}
            for u, share in shares["MDW-GCN"].items()
            if u != node
        }
        drawing = draw(graph, paint, node, marks=Marks(edges=edges))
        show_graph(drawing, "listener", 320, on_pick=lambda picked: view.put(listener=picked))
    with bars:
        chart(
            listening_bars(shares, node, colours),
            "listening",
            "Each row is divided among the senders, in their nodes' colours. The heads are "
            "untrained, on random features.",
        )


WL = Lesson(
    "Sum, mean or max",
    "The Weisfeiler-Leman test recolours each node by its own colour and its neighbours' "
    "colours, then compares the counts. Message passing does the same with numbers, so it can "
    "never see more. A sum keeps the counts, a mean only the proportions, a max only what is "
    "present.",
    "Step through the rounds on each pair, and see which models notice.",
    refinement,
    {
        refine: "The WL test. Each colour stands for a random number, and `reduceat` adds up each "
        "node's neighbours' numbers. Equal sums become one new colour.",
        GINLayer.gather: "The sum. `propagate` is PyG's sum over each node's neighbours.",
        SAGELayer.gather: "The mean is that sum over the degree, so the count is lost.",
        SAGEPoolLayer.forward: 'The max is the line with `reduce="max"`.',
    },
)
ATTENTION = Lesson(
    "Degree weights and attention",
    "GIN hears all neighbours alike. MDW-GCN multiplies each by 1 + its degree, a rule fixed by "
    "the graph. GAT learns whom to hear from the nodes' features, and each of its heads can "
    "choose differently.",
    "Click the nodes, then add heads.",
    listening,
    {
        degree_weights: "Before each layer, MDW-GCN multiplies each node's state by this weight.",
        GINLayer.gather: "GIN's sum then treats all that it is given alike.",
        GATLayer.forward: "Each node gets a score as a sender and one as a receiver. PyG's "
        "`edge_updater` adds the two along each edge, applies a LeakyReLU, and takes a softmax "
        "over each node's senders. Without edge types or weights, `scale` is None.",
    },
)
