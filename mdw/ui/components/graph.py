"""The clickable drawing of a graph."""

from collections.abc import Callable

import streamlit as st

from mdw.datasets.dataset import Dataset
from mdw.figures.drawing import Drawing, draw
from mdw.figures.paint import by_class, by_type
from mdw.figures.scripts import asset, script

HTML = '<div class="mdw"></div>'


def show_graph(
    drawing: Drawing,
    key: str,
    height: int = 380,
    on_pick: Callable[[int], None] | None = None,
    grows: float = 0,
) -> None:
    """It `grows` by this share of the height that the window has beyond a projector's."""

    def picked() -> None:
        pick = st.session_state[key].get("pick")
        if on_pick and pick and pick["id"] == drawing.id:  # not a late click on another graph
            on_pick(int(pick["node"]))

    data = drawing.data | {"height": height, "grows": grows, "clickable": on_pick is not None}
    js = script("graph", entry="renderGraph")
    component = st.components.v2.component("mdw_graph", html=HTML, js=js, css=asset("graph.css"))
    component(key=key, data=data, on_pick_change=picked)


def show_thumbnail(graph: Dataset, key: str, height: int = 190, grows: float = 0) -> Drawing:
    drawing = draw(graph, by_class(graph) if graph.is_network else by_type(graph), numbered=False)
    show_graph(drawing._replace(legend=drawing.legend | {"title": ""}), key, height, grows=grows)
    return drawing


def show_examples(dataset: Dataset) -> None:
    """What a model would be trained on, for a page that has no results yet."""
    shown = sorted({0, len(dataset) // 2, len(dataset) - 1})
    for slot, (place, index) in enumerate(zip(st.columns(len(shown)), shown)):
        with place:
            show_thumbnail(dataset.graph(index), f"example-{slot}", 320, grows=0.75)
