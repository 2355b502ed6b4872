"""The tour's charts: few marks, each named where it stands. tour.js sets the size of the text."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from mdw.figures.style import GREY, PALETTE, faded
from mdw.figures.tour_graphs import Picture

AXIS = {
    "automargin": True,
    "gridcolor": faded(GREY, 0.25),
    "zeroline": False,
    "ticklabelstandoff": 6,
}
GUESSING = {
    "fillcolor": faded(GREY, 0.18),
    "line": {"color": GREY, "dash": "dot", "width": 2},
    "layer": "below",
}
LAYER_COLOURS = (PALETTE[0], PALETTE[1], PALETTE[3])


class Line(NamedTuple):
    name: str
    colour: str
    scores: Mapping[int, float]  # by depth
    named_at: int  # the depth at which the name stands
    above: bool


class Row(NamedTuple):
    name: str
    colour: str
    middle: float
    label: str
    interval: tuple[float, float] | None = None
    each: Sequence[float] = ()  # the datasets' own values


def picture(fig: go.Figure, title: str, caption: str) -> Picture:
    return {"chart": json.loads(fig.to_json()), "title": title, "caption": caption}


def chart(traces: list[Any], x: dict[str, Any], y: dict[str, Any]) -> go.Figure:
    return go.Figure(traces).update_layout(
        template="none",
        showlegend=False,
        margin={"l": 12, "r": 24, "t": 8, "b": 8},
        paper_bgcolor=faded(GREY, 0),
        plot_bgcolor=faded(GREY, 0),
        xaxis=AXIS | x,
        yaxis=AXIS | y,
    )


def write(fig: go.Figure, x: float, y: float, text: str, **where: Any) -> None:
    fig.add_annotation(x=x, y=y, text=text, showarrow=False, **where)


def arrow(tip: np.ndarray, colour: str, width: float = 7, dash: str = "solid") -> go.Scatter:
    return go.Scatter(
        x=[0, float(tip[0])],
        y=[0, float(tip[1])],
        line={"color": colour, "width": width, "dash": dash, "backoff": 16},
        marker={"symbol": "arrow", "angleref": "previous", "size": [0, 26], "line_width": 0},
        marker_opacity=1,
        cliponaxis=False,
    )


def state_arrows(
    layers: np.ndarray,
    labels: Sequence[str],
    total: np.ndarray | None = None,
    shrunk_by: np.ndarray | None = None,
) -> go.Figure:
    """An arrow for each layer's pair of numbers. A shrunk one lies on its faint former self."""
    traces = [] if total is None else [arrow(total, GREY, 4, "dash")]
    for k, (tip, colour) in enumerate(zip(layers, LAYER_COLOURS)):
        if shrunk_by is not None:
            traces.append(arrow(tip, faded(colour, 0.35), 4, "dot"))
        traces.append(arrow(tip if shrunk_by is None else shrunk_by[k] * tip, colour))
    right, top = layers.max(axis=0) * [1.35, 1.2] if total is None else total * [1.05, 1.12]
    both = {"constrain": "domain", "dtick": 1 if total is None else 2}
    fig = chart(
        traces,
        both | {"title": "First number", "range": [0, right]},
        both | {"title": "Second number", "range": [0, top], "scaleanchor": "x"},
    )
    for (x, y), label in zip(layers.tolist(), labels):
        write(fig, x, y, label, xanchor="left", yanchor="bottom" if y > x else "middle", xshift=6)
    if total is not None:
        x, y = total.tolist()
        write(fig, x, y, "<b>Total</b>", xanchor="right", xshift=-40, yshift=6)
    return fig


def depth_lines(lines: Sequence[Line], guessing: tuple[float, float]) -> go.Figure:
    """Depths double, so they stand at equal steps. Guessing scores between the two numbers."""
    depths = list(lines[0].scores)
    x = np.log2(depths).tolist()
    traces = [
        go.Scatter(
            x=x,
            y=list(line.scores.values()),
            name=line.name,
            line={"color": line.colour, "width": 4},
            marker_size=12,
        )
        for line in lines
    ]
    fig = chart(
        traces,
        {"title": "Depth, in layers", "tickvals": x, "ticktext": list(map(str, depths))},
        {"title": "Accuracy", "range": [0, 1.05], "tickformat": ".0%", "dtick": 0.25},
    )
    low, high = guessing
    fig.add_hrect(low, high, **GUESSING)
    write(fig, x[0], low, "Guessing", xanchor="left", yanchor="bottom")
    for line in lines:
        last, side = line.named_at == depths[-1], "bottom" if line.above else "top"
        named_x, named_y = float(np.log2(line.named_at)), line.scores[line.named_at]
        across = "left" if line.above and not last else "right"
        frame: dict[str, Any] = {"bordercolor": line.colour, "borderwidth": 3, "borderpad": 3}
        shift = {"yshift": 14 if line.above else -10, "xshift": 8 if across == "left" else -8}
        write(fig, named_x, named_y, line.name, xanchor=across, yanchor=side, **frame, **shift)
    return fig


def rows_chart(rows: Sequence[Row], traces: list[Any], axis: dict[str, Any]) -> go.Figure:
    """Each row's name stands above it, which leaves a phone's width to the marks."""
    fig = chart(traces, axis, {"visible": False, "range": [len(rows) - 0.65, -0.65]})
    for place, row in enumerate(rows):
        text = f"{row.name}: <b>{row.label}</b>"
        write(fig, 0, place - 0.2, text, xref="paper", xanchor="left", xshift=4, yanchor="bottom")
    return fig


def whiskers(row: Row, colour: str, thickness: float) -> dict[str, Any] | None:
    if not row.interval:
        return None
    ends = {"arrayminus": [row.middle - row.interval[0]], "array": [row.interval[1] - row.middle]}
    return ends | {"color": colour, "thickness": thickness, "width": 9}


def score_bars(rows: Sequence[Row], axis: str) -> go.Figure:
    bars = [
        go.Bar(
            x=[row.middle],
            y=[place],
            orientation="h",
            width=0.36,
            marker_color=faded(row.colour, 0.55),
            error_x=whiskers(row, row.colour, 4),
        )
        for place, row in enumerate(rows)
    ]
    return rows_chart(rows, bars, {"title": axis, "range": [0, 1], "tickformat": ".0%"})


def dataset_dots(rows: Sequence[Row], axis: str, **scale: Any) -> go.Figure:
    """A dot for each dataset, and a diamond for their middle."""
    traces = []
    for place, row in enumerate(rows):
        apart = place + np.resize([0.13, 0.22], len(row.each))  # so that few dots hide others
        dots = {"color": faded(row.colour, 0.6), "size": 12}
        diamond = {"color": row.colour, "size": 22, "symbol": "diamond"}
        traces += [
            go.Scatter(x=list(row.each), y=apart.tolist(), mode="markers", marker=dots),
            go.Scatter(
                x=[row.middle],
                y=[place - 0.06],
                marker=diamond,
                error_x=whiskers(row, row.colour, 5),
            ),
        ]
    zero = {"zeroline": True, "zerolinecolor": GREY, "zerolinewidth": 3, "showgrid": False}
    return rows_chart(rows, traces, {"title": axis} | zero | scale)
