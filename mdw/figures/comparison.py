"""Charts that set models against each other."""

import numpy as np
import plotly.graph_objects as go

from mdw.comparison.verdicts import Overall, Verdict
from mdw.config.models import model_named
from mdw.figures.style import GREY, faded, figure, literal


def gap_figure(
    verdict: Verdict, above: go.Scatter, rows: dict[float, str], height: int
) -> go.Figure:
    """The verdict's interval under what it was made from, and the margin around zero."""
    found, factor = verdict.difference, verdict.unit.factor
    assert found
    colour = model_named(verdict.a.model).colour
    interval = go.Scatter(
        x=[factor * found.mean],
        y=[0],
        mode="markers",
        marker={"color": colour, "size": 15, "symbol": "diamond"},
        error_x={"array": [factor * found.half_width], "color": colour, "thickness": 3, "width": 8},
        hovertext=verdict.interval(),
        hoverinfo="text",
    )
    axis = {
        "tickvals": list(rows),
        "ticktext": [literal(name) for name in rows.values()],
        "range": [-0.8, max(rows) + 0.7],
        "showgrid": False,
        "zeroline": False,
    }
    fig = figure([above, interval], verdict.title, verdict.axis, "", height, showlegend=False)
    margin = factor * found.margin
    fig.add_vrect(-margin, margin, fillcolor=faded(GREY, 0.16), line_width=0, layer="below")
    return fig.add_vline(0, line={"color": GREY, "dash": "dash"}).update_yaxes(axis)


def paired_differences(verdict: Verdict) -> go.Figure:
    dots = go.Scatter(
        x=verdict.unit.factor * verdict.gaps,
        y=np.linspace(0.6, 1.4, len(verdict.gaps)),
        mode="markers",
        marker={"color": model_named(verdict.a.model).colour, "size": 9, "opacity": 0.75},
        hovertemplate="%{x:+.3~r}<extra></extra>",
    )
    return gap_figure(verdict, dots, {0: "mean", 1: "folds"}, 220)


def forest(overall: Overall) -> go.Figure:
    names, means, half_widths = zip(*overall.rows())
    heights = np.arange(len(names), 0, -1) + 0.4
    colour = model_named(overall.a.model).colour
    datasets = go.Scatter(
        x=means,
        y=heights,
        mode="markers",
        marker={"color": colour, "size": 8, "symbol": "square"},
        error_x={"array": half_widths, "color": faded(colour, 0.7), "thickness": 1.5, "width": 0},
        hovertemplate="%{x:+.2f}<extra></extra>",
    )
    rows = dict(zip(heights.tolist(), names)) | {0: "Overall"}
    return gap_figure(overall, datasets, rows, max(220, 90 + 17 * len(names)))
