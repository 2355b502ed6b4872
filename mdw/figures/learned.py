"""Charts of what a network has learned, and of what each part adds to a prediction."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.figures.drawing import HIGHLIGHT
from mdw.figures.paint import DIVERGING
from mdw.figures.style import GREY, click_targets, colour_of, figure, literal
from mdw.inspection.weights import Matrix

MAX_SHOWN = 64  # rows and columns


def contribution_bars(
    by_layer: np.ndarray, bias: np.ndarray, classes: list[str], shown: list[int], total: str
) -> go.Figure:
    """by_layer is [1 + K, C], the input first."""
    names = ["input", *map(str, range(1, len(by_layer))), "bias", total]
    values = np.vstack([by_layer, bias, by_layer.sum(axis=0) + bias])
    bars = [
        go.Bar(
            x=names,
            y=values[:, c],
            name=literal(classes[c]),
            marker_color=colour_of(c),
            textposition="outside",
            cliponaxis=False,
            texttemplate="%{y:.3~r}" if len(names) < 12 else None,
        )
        for c in shown
    ]
    fig = figure(
        bars,
        f"Contributions to the {total}",
        "Layer",
        "Contribution",
        235,
        xaxis_type="category",
        showlegend=True,
    )
    return fig.add_vline(len(names) - 1.5, line={"color": GREY, "width": 1})


def weight_matrix(matrix: Matrix, title: str, limit: float) -> go.Figure:
    values = matrix.values[:MAX_SHOWN, :MAX_SHOWN]
    names = [literal(name[:18]) for name in matrix.columns[:MAX_SHOWN]]
    unit = {True: "Inner unit", False: "Unit", None: "Row"}[matrix.inner]
    cells = go.Heatmap(
        z=values,
        zmin=-limit,
        zmax=limit,
        colorscale=list(DIVERGING),
        colorbar={"thickness": 8},
        hoverinfo="skip",
    )
    y, x = np.indices(values.shape).reshape(2, -1)
    hover = [f"{names[j]} → {unit.lower()} {i}: {values[i, j]:.3g}" for i, j in zip(y, x)]
    every = -(-len(names) // 36) if matrix.reads == "Input feature" else -(-len(names) // 16)
    cut = [f" (first {MAX_SHOWN})" if size > MAX_SHOWN else "" for size in matrix.values.shape]
    plain = {"showgrid": False, "zeroline": False}
    ticks = {"tickvals": list(range(0, len(names), every)), "ticktext": names[::every]}
    return figure(
        [cells, click_targets(x, y, hover, 4)],
        title,
        matrix.reads + cut[1],
        unit + cut[0],
        235 if max(map(len, names)) < 6 else 300,
        showlegend=False,
        hoverdistance=-1,
        xaxis=plain | ticks | {"range": [-0.5, len(names) - 0.5]},
        yaxis=plain | {"range": [len(values) - 0.5, -0.5]},
    )


def embedding_chart(
    points: pd.DataFrame, classes: list[str], title: str, chosen: int | None, height: int = 330
) -> go.Figure:
    traces = [
        go.Scatter(
            x=rows.x.tolist(),
            y=rows.y.tolist(),
            mode="markers",
            name=literal(classes[label]) if label >= 0 else "not known",
            marker={
                "color": colour_of(label) if label >= 0 else GREY,
                "size": 8 if len(points) < 400 else 5,
                "symbol": np.where(rows.held_out, "circle", "circle-open"),
            },
            unselected={"marker": {"opacity": 1}},
            customdata=rows[["item"]].to_numpy().tolist(),
            hovertemplate="%{customdata[0]}",
        )
        for label, rows in points.groupby("group")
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
        traces, title, "Where they differ most", "Where they differ next", height, showlegend=False
    )
    return fig.update_layout(showlegend=True, legend=legend)
