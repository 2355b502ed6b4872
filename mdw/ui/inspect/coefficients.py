"""The two ideas on one graph: their coefficients, their switches, and what switching does."""

import numpy as np
import pandas as pd
import streamlit as st

from mdw.figures.computation import drawn_nodes
from mdw.figures.drawing import node_labels
from mdw.figures.inspection import means_by_fold
from mdw.figures.screen import Shown
from mdw.figures.shares import share_drawings, shown_senders
from mdw.inspection.fusion import agreement
from mdw.inspection.ideas import DEGREE_WEIGHTS, FUSION, effect_of, effect_sentence, ideas_of
from mdw.inspection.scene import Scene
from mdw.inspection.shares import most_uneven, sum_shares
from mdw.ui import view
from mdw.ui.components.charts import chart
from mdw.ui.components.graph import show_graph
from mdw.ui.components.on_screen import offer
from mdw.ui.components.widgets import plain
from mdw.ui.inspect.canvas import heat, subject

MEANINGS = {
    "fusion": "A fusion coefficient is computed, not learned: how well a layer agrees with all "
    "of that node's layers.",
    "contribution": "A contribution is what a node adds to the prediction through one layer.",
    "state": "A state's length is how strongly a node's units are switched on.",
}
SWITCHING = {
    FUSION: "Off, every coefficient is 1. The learned weights stay as they are.",
    DEGREE_WEIGHTS: "Off, every degree weight is 1. The learned weights stay as they are, and "
    "BatchNorm's statistics are taken again on the training data.",
}


def effect(scene: Scene, idea: str) -> None:
    """The switch, and beside it what it does to all held-out predictions."""
    if not (run := scene.run) or idea not in ideas_of(run):
        return
    key = f"widget-{idea}"
    st.session_state[key] = idea not in scene.off
    left, right = st.columns([1, 3], gap="xsmall", vertical_alignment="center")
    left.toggle(
        idea.capitalize(),
        key=key,
        on_change=lambda: view.put(off=sorted(set(scene.off) ^ {idea}) or None),
    )
    with right, st.spinner("Running all held-out data without it…"):
        sentence = effect_sentence(run, effect_of(run, idea))
    right.markdown(f":small[{plain(sentence)}]", help=SWITCHING[idea])


def shares_at(scene: Scene, nodes: np.ndarray) -> tuple[int, pd.DataFrame]:
    """Of the selected node, or else of the one where the degree weights matter most."""
    assert scene.weights is not None
    graph, settings = scene.graph, scene.run.settings if scene.run else None
    present = np.intersect1d(nodes, scene.edited.kept)
    node = most_uneven(graph, present) if scene.node is None else scene.node
    return node, sum_shares(graph, node, scene.weights, settings)


def shares_sentence(scene: Scene) -> str:
    node, shares = shares_at(scene, drawn_nodes(scene))
    labels = [plain(label) for label in node_labels(scene.graph)]
    if len(shares) < 2:
        return f"Node {labels[node]} has no neighbours, so degree weights change nothing there."
    weighted, unweighted = (shares.iloc[1:, column] for column in (0, 1))
    loudest = weighted.idxmax()
    return (
        f"**With degree weights, node {labels[loudest]} gives {weighted[loudest]:.0%} of the sum "
        f"at node {labels[node]}.** Without them, as in GIN, it gives {unweighted[loudest]:.0%}."
    )


def degree_shares(scene: Scene, nodes: np.ndarray) -> None:
    graph, (node, shares) = scene.graph, shares_at(scene, nodes)
    drawings = share_drawings(graph, shares)
    for place, (model, drawing) in zip(st.columns(3, gap="xsmall"), drawings):
        with place, st.container(gap=None):
            st.markdown(f":small[**{model}**]")
            show_graph(drawing, f"shares-{model}", 150, grows=0.35)
    title = f"{subject(scene)}: each neighbour's share of the sum at node {node}"
    offer("The neighbours' shares", lambda: Shown(title, shares.reset_index(), None, drawings))
    shown, count = len(shown_senders(shares)), len(shares) - 1
    who = "Each neighbour's share" if shown == count else f"{shown} of {count} neighbours' shares"
    st.caption(f"{who} of the sum at node {plain(node_labels(graph)[node])}, in every layer.")
    if scene.seen:
        effect(scene, DEGREE_WEIGHTS)


def heat_map(scene: Scene, pinned: Scene | None) -> None:
    assert scene.seen
    heat(scene, pinned)
    fused, weighted = scene.seen.fusion is not None, scene.weights is not None
    has = {"fusion": fused, "state": True, "contribution": scene.task == "graph"}
    paint = view.get("paint") if has.get(view.get("paint")) else next(filter(has.get, has))
    lacks = {
        (False, False): "has neither fusion nor degree weights.",
        (False, True): "has no fusion.",
        (True, False): "has no degree weights.",
    }.get((fused, weighted))
    note = f"{plain(scene.settings.spec.label)} {lacks} " if lacks else ""
    st.caption(f"{note}{MEANINGS[paint]} Click a cell to select it.")
    effect(scene, FUSION)


def fold_agreement(scene: Scene) -> None:
    assert scene.run
    found = agreement(scene.run, scene.edited.loaded, scene.depth)
    figure = means_by_fold(found.means, scene.fold)
    chart(
        figure,
        "agreement",
        f"{found.sentence} At 1, a single node's value would repeat.",
        grows=True,
    )
