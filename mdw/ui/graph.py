"""The clickable drawing of a graph."""

from collections.abc import Callable

import streamlit as st

from mdw.figures.drawing import Drawing
from mdw.ui.widgets import ASSETS

HTML = '<div class="mdw-graph" role="img"></div>\n<div class="legend"></div>'
JS, CSS = ((ASSETS / f"graph.{kind}").read_text("utf-8") for kind in ("js", "css"))


def show_graph(
    drawing: Drawing, key: str, height: int = 380, on_pick: Callable[[int], None] | None = None
) -> None:
    def picked() -> None:
        pick = st.session_state[key].get("pick")
        if on_pick and pick and pick["id"] == drawing.id:  # not a late click on another graph
            on_pick(int(pick["node"]))

    data = {
        "id": drawing.id,
        "nodes": drawing.network.nodes,
        "edges": drawing.network.edges,
        "options": drawing.network.options,
        "legend": drawing.legend,
        "height": height,
        "clickable": on_pick is not None,
    }
    component = st.components.v2.component("mdw_graph", html=HTML, js=JS, css=CSS)
    component(key=key, data=data, on_pick_change=picked)
