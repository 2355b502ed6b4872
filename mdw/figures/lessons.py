"""The lessons' charts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.config.models import model_named
from mdw.figures.drawing import ink_on
from mdw.figures.paint import DIVERGING, SEQUENTIAL, by_value
from mdw.figures.style import GREY, faded, figure

BARE = {"showgrid": False, "zeroline": False}
GCN, FUSED = model_named("gcn").colour, model_named("mdw-gcn").colour


def span(values: np.ndarray) -> tuple[float, float]:
    """The ends of a colour scale for these values. With both signs, 0 is its middle."""
    low, high = float(values.min()), float(values.max())
    if low < 0 < high:
        return min(low, -high), max(-low, high)
    return (low, high) if high - low > 1e-5 else (min(low, 0), max(high, 1))


def number_grid(
    values: np.ndarray,
    title: str,
    height: int = 300,
    axes: tuple[str, str] = ("Column", "Row"),
    ends: tuple[float, float] | None = None,
    numbered: bool = True,
) -> go.Figure:
    """plotly would write grey numbers on the middle of the scale, so each gets its own ink."""
    low, high = ends or span(values)
    cells = go.Heatmap(
        z=values,
        zmin=low,
        zmax=high,
        colorscale=list(DIVERGING if -low == high else SEQUENTIAL),  # as by_value paints nodes
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    rows, columns = np.indices(values.shape).reshape(2, -1).tolist()
    colours = by_value(title, values.ravel(), low, high).colours
    numbers = go.Scatter(
        x=columns,
        y=rows,
        mode="text",
        text=[f"{round(value, 2):zg}" for value in values.ravel().tolist()],
        textfont={"size": 19, "weight": "bold", "color": list(map(ink_on, colours))},
        hoverinfo="skip",
    )
    axis = BARE | {"dtick": 1, "visible": any(axes)}
    return figure(
        [cells, numbers] if numbered else [cells],
        title,
        *axes,
        height,
        showlegend=False,
        xaxis=axis | {"range": [-0.5, values.shape[1] - 0.5]},
        yaxis=axis | {"range": [len(values) - 0.5, -0.5]},
    )


def listening_bars(shares: pd.DataFrame, node: int, colours: dict[int, str]) -> go.Figure:
    """A row for each model or head, divided among the senders in their nodes' colours."""
    bars = [
        go.Bar(
            x=row.tolist(),
            y=list(shares.columns),
            orientation="h",
            name=str(sender),
            marker={"color": colours[sender], "line": {"color": GREY, "width": 1}},
            texttemplate="%{x:.0%}",
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont={"color": ink_on(colours[sender]), "size": 16},
            hovertemplate=f"%{{y}} gives node {sender} %{{x:.1%}}<extra></extra>",
        )
        for sender, row in zip(shares.index, shares.to_numpy())
    ]
    return figure(
        bars,
        f"Whom node {node} listens to",
        "Each sender's share of the weight",
        "",
        335,
        showlegend=False,
        barmode="stack",
        bargap=0.15,
        xaxis={"tickformat": ".0%", "range": [0, 1]},
        yaxis_autorange="reversed",
    )


def value_lines(values: np.ndarray, depth: int, height: int) -> go.Figure:
    """Values [1 + rounds, N], drawn as far as `depth` on axes that hold all rounds."""
    lines = [
        go.Scatter(y=own, mode="lines", line={"color": faded(GCN, 0.6), "width": 1})
        for own in values[: depth + 1].T.tolist()
    ]
    now = values[depth].tolist()
    ends = go.Scatter(x=[depth] * len(now), y=now, mode="markers", marker_color=GCN)
    return figure(
        [*lines, ends],
        "Each node's value",
        "Depth",
        "Value",
        height,
        showlegend=False,
        hovermode=False,
        xaxis_range=[-1, len(values)],
        yaxis_range=padded(values),
    )


def value_by_degree(
    values: np.ndarray, depth: int, degrees: np.ndarray, limit: np.ndarray, height: int
) -> go.Figure:
    order = degrees.argsort()
    curve = go.Scatter(
        x=degrees[order].tolist(),
        y=limit[order].tolist(),
        mode="lines",
        name="endless averaging",
        line={"color": GREY, "dash": "dash"},
    )
    dots = go.Scatter(
        x=degrees.tolist(), y=values[depth].tolist(), mode="markers", name="node", marker_color=GCN
    )
    return figure(
        [curve, dots],
        f"At depth {depth}, by degree",
        "Degree",
        "Value",
        height,
        showlegend=False,
        yaxis_range=padded(values),
    )


def padded(values: np.ndarray) -> list[float]:
    margin = 0.05 * np.ptp(values)
    return [float(values.min() - margin), float(values.max() + margin)]


def coefficient_map(coefficients: np.ndarray, height: int) -> go.Figure:
    """Of [K, N]."""
    low, high = span(coefficients)
    cells = go.Heatmap(
        z=coefficients.tolist(),
        y0=1,
        zmin=low,
        zmax=high,
        colorscale=list(SEQUENTIAL),
        colorbar={"thickness": 10},
        hovertemplate="Node %{x}, layer %{y}: %{z:.2f}<extra></extra>",
    )
    return figure(
        [cells],
        "Fusion coefficients",
        "Node",
        "Layer",
        height,
        showlegend=False,
        xaxis=BARE,
        yaxis=BARE | {"dtick": len(coefficients) // 9 + 1},
    )


def distance_lines(plain: list[float], fused: list[float] | None, height: int) -> go.Figure:
    """From the input on. The fused states are rings, so that neither line hides the other."""
    traces = [go.Scatter(y=plain, name="without fusion", mode="lines+markers", line_color=GCN)]
    if fused:
        line = {"color": FUSED, "dash": "dot"}
        rings = {"symbol": "circle-open", "size": 12, "line": {"width": 2}}
        traces.append(
            go.Scatter(y=fused, name="with fusion", mode="lines+markers", line=line, marker=rings)
        )
    traces = [trace.update(cliponaxis=False) for trace in traces]
    layers = list(range(0, len(plain), len(plain) // 10 + 1))
    return figure(
        traces,
        "How much neighbours differ",
        "Layer",
        "Mean 1 − cosine",
        height,
        showlegend=True,
        xaxis={"tickvals": layers, "ticktext": ["input", *map(str, layers[1:])]},
        yaxis_rangemode="tozero",
    )
