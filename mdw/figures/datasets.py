"""Charts of a dataset."""

import numpy as np
import plotly.graph_objects as go

from mdw.datasets.dataset import Dataset
from mdw.figures.style import colour_of, figure, literal

HEIGHT = 250


def class_balance(dataset: Dataset) -> go.Figure:
    names = [literal(name) for name in dataset.shown_classes]
    colours = [colour_of(i) for i in range(len(names))]
    bars = go.Bar(x=names, y=dataset.class_counts, marker_color=colours, texttemplate="%{y}")
    return figure(
        [bars], "Class balance", "Class", "Count", HEIGHT, showlegend=False, xaxis_type="category"
    )


def stacked_by_class(dataset: Dataset, values: np.ndarray, classes: np.ndarray) -> list[go.Bar]:
    """Counted here, so the browser gets forty bars and not a million values."""
    width = int(np.ptp(values)) // 40 + 1
    bins = (values - values.min()) // width
    middles = values.min() + np.arange(bins.max() + 1) * width + (width - 1) / 2
    return [
        go.Bar(
            x=middles,
            y=np.bincount(bins[classes == i]),
            name=literal(name),
            marker_color=colour_of(i),
        )
        for i, name in [*enumerate(dataset.shown_classes), (-1, "no class")]
    ]


def size_distribution(dataset: Dataset) -> go.Figure:
    bars = stacked_by_class(dataset, dataset.sizes, dataset.targets)
    return figure(bars, "Graph sizes", "Nodes", "Graphs", HEIGHT, barmode="stack", showlegend=False)


def degree_distribution(dataset: Dataset) -> go.Figure:
    bars = stacked_by_class(
        dataset,
        dataset.degrees,
        dataset.targets if dataset.is_network else dataset.targets[dataset.graph_of_node],
    )
    return figure(
        bars, "Node degrees", "Degree", "Nodes", HEIGHT, barmode="stack", showlegend=False
    )
