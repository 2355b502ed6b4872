"""Importance in pictures and in words: of one graph's nodes, and of substructures."""

import numpy as np
import plotly.graph_objects as go

from mdw.datasets.dataset import Dataset
from mdw.figures.drawing import Drawing, Marks, draw, node_labels
from mdw.figures.paint import DIVERGING, by_type
from mdw.figures.style import GREY, figure, literal
from mdw.inspection.results import Importance, Substructure
from mdw.tasks.metrics import plain_number
from mdw.tasks.targets import Contrast
from mdw.words import counted

MOST_BARS = 12
FADED = "#f2f2f2"


def side(contrast: Contrast, value: float) -> str:
    return contrast.high if value > 0 else contrast.low


def importance_bars(found: Importance, contrast: Contrast, graph: Dataset) -> go.Figure:
    """The nodes that matter most, from the most positive on."""
    values, sd = found.towards(contrast)
    top = np.argsort(-np.abs(np.nan_to_num(values)), kind="stable")[:MOST_BARS]
    nodes = sorted(top[np.abs(values[top]) > 0].tolist(), key=lambda node: -values[node])
    labels = node_labels(graph)
    bars = go.Bar(
        x=[literal(labels[node]) for node in nodes],
        y=values[nodes],
        error_y={"array": sd[nodes], "color": GREY, "visible": len(found.by_model) > 1},
        marker_color=[DIVERGING[-1 if values[node] > 0 else 0] for node in nodes],
        customdata=nodes,
        hovertemplate="%{x}: %{y:+.3~r}<extra></extra>",
    )
    title = f"The {len(nodes)} nodes that matter most" if len(nodes) < len(values) else "All nodes"
    title += ", ± the fold models' SD" if len(found.by_model) > 1 else ""
    return figure([bars], title, "Node", "Importance", 180, xaxis_type="category", showlegend=False)


def effect_words(row: Substructure, contrast: Contrast) -> str:
    """Such as "2.4 towards mutagenic (1.9 to 3.0), in 108 graphs"."""
    if not row.places:
        return "in no graph"
    sign = 1 if row.effect > 0 else -1
    low, high = (plain_number(end) for end in sorted([sign * row.low, sign * row.high]))
    interval = "" if np.isnan(row.low) else f" ({low} to {high})"
    unclear = ", which may be chance" if row.low <= 0 <= row.high else ""
    return (
        f"{plain_number(abs(row.effect))}{interval} towards {side(contrast, row.effect)}{unclear}"
    )


def found_words(row: Substructure, contrast: Contrast) -> str:
    return f"{effect_words(row, contrast)}, in {counted(len(row.places), 'graph')}"


def substructure_drawing(row: Substructure) -> Drawing:
    """Nodes that only close its rings are small and pale."""
    assert row.example
    graph, paint = row.example, by_type(row.example)
    own = np.isin(np.arange(graph.node_count), row.core)
    colours = np.where(own, paint.colours, FADED).tolist()
    paint = paint._replace(colours=colours, sizes=np.where(own, 25, 8), legend={"title": ""})
    drawing = draw(graph, paint, None, False, Marks(limit=graph.node_count))
    types = graph.shown_types()
    for node in drawing.network.nodes:  # there is no legend, so types are written in the nodes
        label = node["label"].strip() or types[node["id"]][:3]
        node["label"] = (label if own[node["id"]] else "") or " "
        node["font"]["size"] = 30
    return drawing._replace(legend={"title": ""})
