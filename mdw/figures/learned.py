"""Charts of what a network has learned, and of what each part adds to a prediction."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.figures.drawing import HIGHLIGHT
from mdw.figures.paint import DIVERGING
from mdw.figures.style import GREY, colour_of, figure, literal

MAX_COLUMNS = 128


def contribution_bars(
    by_layer: np.ndarray, bias: np.ndarray, classes: list[str], shown: list[int]
) -> go.Figure:
    """by_layer is [1 + K, C], the input first."""
    names = ["input", *map(str, range(1, len(by_layer))), "bias", "logit"]
    values = np.vstack([by_layer, bias, by_layer.sum(axis=0) + bias])
    bars = [
        go.Bar(
            x=names,
            y=values[:, c],
            name=literal(classes[c]),
            marker_color=colour_of(c),
            textposition="outside",
            cliponaxis=False,
            texttemplate="%{y:.1f}" if len(names) < 12 else None,
        )
        for c in shown
    ]
    fig = figure(
        bars,
        "Contributions to the logits",
        "Layer",
        "Contribution",
        290,
        xaxis_type="category",
        showlegend=True,
    )
    return fig.add_vline(len(names) - 1.5, line={"color": GREY, "width": 1})


def weight_matrix(name: str, matrix: np.ndarray, limit: float) -> go.Figure:
    cells = go.Heatmap(
        z=matrix[:MAX_COLUMNS, :MAX_COLUMNS],
        zmin=-limit,
        zmax=limit,
        colorscale=list(DIVERGING),
        colorbar={"thickness": 8},
    )
    inputs = "Input" if matrix.shape[1] <= MAX_COLUMNS else f"Input (first {MAX_COLUMNS})"
    return figure(
        [cells],
        f"{name}: norm {np.linalg.norm(matrix):.2f}",
        inputs,
        "Output",
        260,
        showlegend=False,
    )


def embedding_chart(
    points: pd.DataFrame, classes: list[str], title: str, chosen: int | None, height: int = 330
) -> go.Figure:
    traces = [
        go.Scatter(
            x=rows.x.tolist(),
            y=rows.y.tolist(),
            mode="markers",
            name=literal(classes[label]) if label >= 0 else "no class",
            marker={
                "color": colour_of(label) if label >= 0 else GREY,
                "size": 8 if len(points) < 400 else 5,
                "symbol": np.where(rows.held_out, "circle", "circle-open"),
            },
            unselected={"marker": {"opacity": 1}},
            customdata=rows[["item"]].to_numpy().tolist(),
            hovertemplate="%{customdata[0]}",
        )
        for label, rows in points.groupby("class")
    ]
    here = points[points.item == chosen]
    ring = {"color": HIGHLIGHT, "size": 18, "symbol": "circle-open", "line": {"width": 3}}
    traces.append(
        go.Scatter(
            x=here.x, y=here.y, mode="markers", marker=ring, showlegend=False, hoverinfo="skip"
        )
    )
    legend = {"orientation": "v", "x": 1, "y": 1, "yanchor": "top"}
    fig = figure(
        traces, title, "First principal axis", "Second principal axis", height, showlegend=False
    )
    return fig.update_layout(showlegend=True, legend=legend)
