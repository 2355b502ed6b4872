"""What all figures share: colours, margins, and keeping users' text as text."""

from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from mdw.tasks.metrics import Metric

# Okabe and Ito's colour-blind-safe set first, then Paul Tol's muted one.
PALETTE = (
    *("#56B4E9", "#E69F00", "#009E73", "#CC79A7", "#F0E442", "#0072B2", "#D55E00", "#999999"),
    *("#44AA99", "#882255", "#DDCC77", "#AA4499", "#117733", "#88CCEE", "#CC6677", "#999933"),
)
GREY = "#8a8f98"  # legible on light and on dark
TEXT_SIZE = 14  # in pixels: the least that can be read from a projector


def colour_of(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def faded(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*hex_to_rgb(colour), opacity)


def shade(colour: str, repeat: int) -> str:
    """A model's colour for its first run; for its others, darker and lighter in turn."""
    towards = 0 if repeat % 2 else 255
    share = 1 - 0.62 ** ((repeat + 1) // 2)
    channels = (round(each + share * (towards - each)) for each in hex_to_rgb(colour))
    return "#{:02X}{:02X}{:02X}".format(*channels)


def score_axis(metric: Metric) -> dict[str, Any]:
    """A share is shown in %, and never far outside 0 to 100%, however flat the lines are."""
    if not metric.percent:
        return {"tickformat": "~g"}
    return {"tickformat": ".1~%", "autorangeoptions": {"clipmin": -0.02, "clipmax": 1.02}}


def score_format(metric: Metric) -> str:
    """For plotly's templates."""
    return ".1%" if metric.percent else ".3~r"


def score_band(
    x: Any, mean: Any, spread: Any, metric: Metric, colour: str, group: str
) -> go.Scatter:
    low, high = (0, 1) if metric.percent else (-np.inf, np.inf)
    mean, spread = np.asarray(mean), np.nan_to_num(spread)
    ends = np.clip(mean - spread, low, high), np.clip(mean + spread, low, high)
    return band(x, *ends, colour, group)


def literal(text: str) -> str:
    """plotly reads HTML tags in names, and %{…} in templates."""
    return escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def figure(
    traces: list[Any], title: str, x: str, y: str, height: int = 300, **layout: Any
) -> go.Figure:
    font = {"font": {"size": TEXT_SIZE}}  # for each part, since Streamlit's theme names each
    axis = {"automargin": True, "tickfont": font["font"]}
    usual = dict(
        title={
            "text": literal(title),
            "font": {"size": 16},
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 6},
        },
        height=height,
        margin={
            "l": 10,
            "r": 10,
            "t": 60 if layout.get("showlegend", True) else 34,
            "b": 4,
            "pad": 2,
        },
        legend=font
        | {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        xaxis=axis | {"title": {"text": x, "standoff": 8} | font},
        yaxis=axis | {"title": {"text": y, "standoff": 12} | font},
        **font,
        hoverlabel=font,
        uniformtext={"minsize": TEXT_SIZE, "mode": "hide"},  # or a bar's text shrinks to fit
        uirevision=title,  # zoom and hidden lines survive a live update
    )
    # In one piece, since update_layout takes five times as long.
    return go.Figure(traces, merged(usual, go.Layout(**layout).to_plotly_json()))


def merged(usual: Any, own: Any) -> Any:
    if isinstance(usual, dict) and isinstance(own, dict):
        return usual | {key: merged(usual.get(key), value) for key, value in own.items()}
    return own


def band(x: Any, low: Any, high: Any, colour: str, group: str) -> go.Scatter:
    return go.Scatter(
        x=[*x, *list(x)[::-1]],
        y=[*high, *list(low)[::-1]],
        mode="lines",
        fill="toself",
        fillcolor=faded(colour, 0.14),
        line={"width": 0},
        hoverinfo="skip",
        showlegend=False,
        legendgroup=group,
    )


def majority_line(x: list[Any], rate: float, name: str = "majority class") -> go.Scatter:
    line = {"color": GREY, "dash": "dash", "width": 1.5}
    return go.Scatter(x=x, y=[rate] * len(x), mode="lines", line=line, name=name)


def click_targets(x: np.ndarray, y: np.ndarray, hover: list[str], size: float) -> go.Scatter:
    """Streamlit hears clicks on markers but not on a heat map, so invisible ones lie over it."""
    return go.Scatter(
        x=x,
        y=y,
        mode="markers",
        marker={"size": size, "symbol": "square", "color": "rgba(0,0,0,0)"},
        hovertext=hover,
        hoverinfo="text",
        showlegend=False,
    )
