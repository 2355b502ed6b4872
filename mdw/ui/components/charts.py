"""Showing a plotly figure, still or live."""

import json
from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from mdw.figures.screen import shown_chart, text_of
from mdw.figures.scripts import asset
from mdw.ui.components.on_screen import offer
from mdw.ui.components.widgets import ASSETS

LIVE_JS = asset("load_plotly.js") + (ASSETS / "live_chart.js").read_text("utf-8")
GROWTH = 0.75  # on Inspect, the row of stages takes the rest

OnClick = Callable[[dict[str, Any]], object]


def chart(
    figure: go.Figure,
    key: str,
    caption: str = "",
    on_click: OnClick | None = None,
    live: bool = False,
    grows: bool = False,
) -> None:
    """A chart with its sentence on how to read it. `on_click` gets the clicked point.

    One that `grows` takes most of the height that the window has beyond a projector's.
    """
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": {"format": "svg", "filename": key},
    }
    offer(text_of(figure.layout.title.text or key), lambda: shown_chart(figure))
    height = f"calc({figure.layout.height}px + var(--spare) * {GROWTH * grows})"
    if live:
        live_chart(figure, key, config, on_click, height)
    else:
        still_chart(figure, key, config, on_click, height if grows else "")
    if caption:
        st.caption(caption)


def still_chart(
    figure: go.Figure, key: str, config: dict[str, Any], on_click: OnClick | None, height: str
) -> None:
    # A new key after each click forgets it, so that the same point can be clicked again.
    clicks = st.session_state.get(f"clicks-{key}", 0)
    name = f"{key}-{clicks}" if on_click else key

    def clicked() -> None:
        st.session_state[f"clicks-{key}"] = clicks + 1
        for point in st.session_state[name].selection.points[:1]:
            if on_click:
                on_click(point)

    more: dict[str, Any] = {"on_select": clicked, "selection_mode": "points"} if on_click else {}
    if height:
        st.html(f"<style>.st-key-{name} {{ flex: none; height: {height}; }}</style>")
        more["height"] = "stretch"
    st.plotly_chart(figure, key=name, config=config, **more)


def live_chart(
    figure: go.Figure, key: str, config: dict[str, Any], on_click: OnClick | None, height: str
) -> None:
    """st.plotly_chart builds a new chart whenever the data changes, which flickers."""
    name = f"{key}-live"

    def clicked() -> None:
        if on_click and (point := st.session_state[name].get("point")):
            on_click(point)

    data = json.loads(figure.to_json()) | {"config": config, "height": height}
    live_component()(key=name, data=data, on_point_change=clicked)


def live_component() -> Callable[..., object]:
    return st.components.v2.component(
        "mdw_live_chart", html='<div class="mdw-live"></div>', js=LIVE_JS, isolate_styles=False
    )


def preload_charts(still_too: bool) -> None:
    """Have the browser fetch plotly now, so that neither the first curve nor the last waits."""
    live_component()(key="preloaded-live", data={})
    if still_too:
        st.plotly_chart(go.Figure(go.Scatter(y=[0])), key="preloaded", theme=None)
