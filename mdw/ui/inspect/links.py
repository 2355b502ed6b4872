"""The tab on a link model: the held-out pairs around a node, and its likeliest missing links."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mdw.datasets.dataset import Dataset
from mdw.datasets.edges import simple_edges
from mdw.figures.drawing import Drawing, Marks, draw
from mdw.figures.edges import LINK_LEGEND, link_edges
from mdw.figures.layout import nearest_nodes
from mdw.figures.paint import by_type
from mdw.inspection.links import held_out, likeliest_links
from mdw.inspection.scene import Scene
from mdw.ui import view
from mdw.ui.components.graph import show_graph

LINK_NODES = 16  # the far ends of links spread the drawing, so only a few stay readable
DRAWN_GUESSES = 3


def links(scene: Scene) -> None:
    assert scene.run
    if scene.node is None:
        st.info("Click a node to see its likeliest missing links.")
        return
    table = likeliest_links(scene.run, scene.fold, scene.node)
    left, right = st.columns([3, 2], gap="xsmall")
    with left:
        drawing = link_drawing(scene, scene.node, table.node[:DRAWN_GUESSES].tolist())
        show_graph(drawing, "links", 205, lambda node: view.put(node=node), grows=0.7)
    with right:
        link_table(scene, table)
    st.caption(
        "Of the nodes it was not shown an edge to. The score ranks them, and is no probability. "
        "The top three are drawn, dashed if held out."
    )


def with_pairs_near(network: Dataset, node: int, pairs: np.ndarray) -> Dataset:
    """For the layout: the far ends of these pairs come into view, ahead of a hub's neighbours."""
    own = np.flatnonzero((network.edges == node).any(axis=1))
    pairs = pairs[: LINK_NODES - 1]
    kept = np.delete(network.edges, own[LINK_NODES - 1 - len(pairs) :], axis=0)
    edges = simple_edges(np.concatenate([kept, pairs]), network.node_count)
    return replace(network, edges=edges, edge_labels=None, edge_weights=None)


def link_drawing(scene: Scene, node: int, partners: list[int]) -> Drawing:
    assert scene.run
    edges, non_edges = held_out(scene.run, scene.fold)
    guesses = np.array([(node, v) for v in partners], int).reshape(-1, 2)
    base = scene.dataset
    if len(nearest_nodes(base, node, LINK_NODES)) < base.node_count:
        sampled = non_edges[(non_edges == node).any(axis=1)]
        base = with_pairs_near(base, node, np.concatenate([guesses, sampled]))
    styles = link_edges(edges, non_edges, guesses)
    marks = Marks(lit=partners, edges=styles, layout_of=base, limit=LINK_NODES)
    paint = by_type(scene.graph)
    sizes = np.where(np.isin(np.arange(len(paint.sizes)), [node, *partners]), 34, paint.sizes)
    drawing = draw(scene.graph, paint._replace(sizes=sizes), node, marks=marks)
    return drawing._replace(legend={"title": "", "lines": LINK_LEGEND})


def link_table(scene: Scene, table: pd.DataFrame) -> None:
    if names := scene.dataset.names.nodes:
        table = table.assign(node=[f"{v} {names[v]}" for v in table.node])
    columns: dict[str, Any] = {
        "node": "Link to",
        "score": st.column_config.NumberColumn("Score", format="%.2f"),
        "real": st.column_config.CheckboxColumn("Held out", help="A real edge, hidden from it."),
    }
    st.dataframe(table, hide_index=True, row_height=26, column_config=columns)
