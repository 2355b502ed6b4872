"""Charts of what happens inside a network."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.figures.paint import blend
from mdw.figures.style import GREY, colour_of, figure, literal

HEIGHT = 290
MAX_POINTS = 600
LAYER_SCALE = ("#56B4E9", "#009E73", "#E69F00", "#D55E00", "#AA4499")


def coefficients_by_class(percentiles: pd.DataFrame, classes: list[str]) -> go.Figure:
    boxes = []
    for index in percentiles.index.unique("class"):
        low, q1, median, q3, high = percentiles.loc[index].to_numpy()
        boxes.append(
            go.Box(
                x=percentiles.columns,
                lowerfence=low,
                q1=q1,
                median=median,
                q3=q3,
                upperfence=high,
                name=literal(classes[index]),
                marker_color=colour_of(index),
            )
        )
    return figure(
        boxes,
        "Fusion coefficients over the dataset",
        "Layer",
        "Coefficient",
        HEIGHT,
        boxmode="group",
        xaxis_dtick=1 + percentiles.shape[1] // 13,
    )


def coefficients_by_epoch(means: np.ndarray) -> go.Figure:
    colours = blend(LAYER_SCALE, np.linspace(0, 1, means.shape[1]))
    lines = [
        go.Scatter(x0=1, y=series, name=f"layer {layer}", line={"color": colour})
        for layer, (series, colour) in enumerate(zip(means.T, colours), 1)
    ]
    return figure(
        lines,
        "Mean fusion coefficient during training",
        "Epoch",
        "Coefficient",
        HEIGHT,
    )


def probabilities(values: np.ndarray, classes: list[str], truth: int | None) -> go.Figure:
    likeliest = [
        i for i in np.argsort(-values) if values[i] >= np.sort(values)[-8:][0] or i == truth
    ][:9]
    names = [literal(classes[i]) + (" (truth)" if i == truth else "") for i in likeliest]
    bars = go.Bar(
        x=values[likeliest],
        y=names,
        orientation="h",
        marker_color=[colour_of(i) for i in likeliest],
        texttemplate="%{x:.1%}",
    )
    return figure(
        [bars],
        "Predicted probabilities",
        "Probability",
        "Class",
        120 + 22 * len(names),
        showlegend=False,
        xaxis={"range": [0, 1], "tickformat": ".0%"},
        yaxis={"type": "category", "autorange": "reversed"},
    )


def means_by_fold(means: pd.DataFrame, shown: int) -> go.Figure:
    """`means` has a row for each fold and a column for each layer."""
    others = [fold for fold in means.index if fold != shown]
    lines = [
        go.Scatter(
            x=means.columns,
            y=means.loc[fold],
            mode="lines+markers" if fold == shown else "lines",
            name=f"fold {fold}, which is drawn" if fold == shown else "the other folds",
            meta=f"fold {fold}",
            showlegend=fold in (shown, *others[:1]),
            line={"color": colour_of(5), "width": 3}
            if fold == shown
            else {"color": GREY, "width": 1},
        )
        for fold in (*others, shown)
    ]
    title = "Each fold model's mean coefficient on this graph"
    return figure(
        lines,
        title,
        "Layer",
        "Coefficient",
        235,
        xaxis_dtick=1 + means.shape[1] // 13,
        yaxis_rangemode="tozero",
    )


def against_length(measures: pd.DataFrame) -> go.Figure:
    sample = measures.sample(min(len(measures), MAX_POINTS), random_state=0)
    points = [
        go.Scatter(
            x=sample.share,
            y=sample[column],
            mode="markers",
            name=name,
            marker={"color": colour, "size": 4, "opacity": 0.6},
        )
        for column, name, colour in (
            ("shuffled", "with shuffled channels", colour_of(1)),
            ("coefficient", "as trained", colour_of(5)),
        )
    ]
    share = "The layer's share of the length of a node's states"
    return figure(points, "What a fusion coefficient measures", share, "Coefficient", HEIGHT)
