"""Charts of a dataset. Values are counted here, so the browser gets forty bars, not a million."""

from textwrap import shorten
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mdw.audit.facts import column_facts, edge_type_counts
from mdw.datasets.dataset import Dataset
from mdw.figures.style import GREY, PALETTE, colour_of, faded, figure, literal
from mdw.tasks.targets import Target

HEIGHT = 250
BINS = 40


def counted_bars(names: list[str], counts: Any, colours: Any, *titles: str) -> go.Figure:
    numbers = "%{y:,}" if len(names) <= 8 else None
    bars = go.Bar(x=list(map(literal, names)), y=counts, marker_color=colours, texttemplate=numbers)
    title, x, y = titles
    return figure([bars], title, x, y, HEIGHT, showlegend=False, xaxis_type="category")


def class_balance(dataset: Dataset) -> go.Figure:
    names = dataset.shown_classes
    colours = [colour_of(i) for i in range(len(names))]
    return counted_bars(names, dataset.class_counts, colours, "Class balance", "Class", "Count")


def edge_type_balance(dataset: Dataset) -> go.Figure:
    counts = dict(list(edge_type_counts(dataset).items())[:BINS])
    return counted_bars(list(counts), list(counts.values()), GREY, "Edge types", "Type", "Edges")


def histogram(values: np.ndarray, colour: str, title: str, x: str, y: str) -> go.Figure:
    counts, ends = np.histogram(values[~np.isnan(values)].astype(float), BINS)
    bars = go.Bar(x=(ends[1:] + ends[:-1]) / 2, y=counts, marker_color=colour, name="")
    return figure([bars], title, x, y, HEIGHT, showlegend=False, bargap=0.05)


def value_distribution(target: Target, column: int) -> go.Figure:
    name = literal(shorten(target.names[column], 40, placeholder="…"))
    items = "Nodes" if target.dataset.is_network else "Graphs"
    return histogram(target.values[:, column], colour_of(0), "Target values", name, items)


def weight_distribution(weights: np.ndarray) -> go.Figure:
    return histogram(weights, GREY, "Edge weights", "Weight", "Edges")


def answer_shares(target: Target) -> go.Figure:
    columns = column_facts(target)[:BINS]
    colours = {"yes": colour_of(1), "no": colour_of(0), "blank": faded(GREY, 0.35)}
    bars = [
        go.Bar(
            y=[literal(column["name"]) for column in columns],
            x=[column[answer] / len(target.values) for column in columns],
            name=answer,
            marker_color=colour,
            orientation="h",
        )
        for answer, colour in colours.items()
    ]
    height = max(HEIGHT, 110 + 15 * len(columns))
    shares = figure(bars, "Answers", "Share", "", height, barmode="stack", xaxis_tickformat=".0%")
    shares.update_legends(x=1, xanchor="right")
    return shares.update_yaxes(type="category", autorange="reversed", dtick=1)


def is_coloured(dataset: Dataset) -> bool:
    """Whether the sizes and degrees are coloured by class: each needs a colour of its own."""
    return 0 < len(dataset.classes) <= len(PALETTE)


def stacked_by_class(dataset: Dataset, values: np.ndarray, classes: np.ndarray) -> list[go.Bar]:
    width = int(np.ptp(values)) // BINS + 1
    bins = (values - values.min()) // width
    middles = values.min() + np.arange(bins.max() + 1) * width + (width - 1) / 2
    if not is_coloured(dataset):
        return [go.Bar(x=middles, y=np.bincount(bins), name="", marker_color=GREY)]
    return [
        go.Bar(
            x=middles,
            y=np.bincount(bins[classes == i]),
            name=literal(name),
            marker_color=GREY if i < 0 else colour_of(i),
        )
        for i, name in [*enumerate(dataset.shown_classes), (-1, "no class")]
    ]


def size_distribution(dataset: Dataset) -> go.Figure:
    bars = stacked_by_class(dataset, dataset.sizes, dataset.targets)
    return figure(bars, "Graph sizes", "Nodes", "Graphs", HEIGHT, barmode="stack", showlegend=False)


def degree_distribution(dataset: Dataset) -> go.Figure:
    classes = dataset.targets if dataset.is_network else dataset.targets[dataset.graph_of_node]
    bars = stacked_by_class(dataset, dataset.degrees, classes)
    return figure(
        bars, "Node degrees", "Degree", "Nodes", HEIGHT, barmode="stack", showlegend=False
    )
