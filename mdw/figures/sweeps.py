"""Charts of a sweep: the score against the swept setting, and one run layer by layer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.comparison.sweep import depth_table
from mdw.config.models import model_named
from mdw.config.settings import TITLES
from mdw.figures.style import GREY, figure, literal, majority_line, score_axis, score_format
from mdw.store.naming import unlearned_words
from mdw.store.run import Run
from mdw.tasks.metrics import Metric

# These are tried in multiples, and may include 0, so their values stand at equal steps.
STEPPED = ("hidden", "learning_rate", "weight_decay", "batch_size", "embedding")
APART = 0.008  # of the axis, between the lines' points, so that their bars don't hide each other
TINY = 1e-12  # where a log axis draws a gradient of 0


def places(x: Sequence[float], over: str, values: Sequence[float]) -> np.ndarray:
    if over == "layers":
        return np.log2(np.asarray(x, float))
    return np.searchsorted(sorted(values), x) if over in STEPPED else np.asarray(x)


def sweep_curve(runs: Sequence[Run], values: Sequence[float], over: str = "layers") -> go.Figure:
    """A point's customdata starts with its run."""
    table, metric, record = depth_table(runs, over), runs[0].metric, runs[0].record
    first, last = places([min(values), max(values)], over, values)
    margin = 0.04 * (last - first) or 0.3
    ends = [first - margin, last + margin]
    lines = list(table.sort_values("control", kind="stable").groupby("line", sort=False))
    traces = []
    for i, (_, rows) in enumerate(lines):
        if rows[over].isna().all():  # the setting can't affect it, so its one score holds all along
            traces.append(model_curve(pd.concat([rows, rows]), ends, metric).update(mode="lines"))
        else:
            shift = APART * (last - first) * (i - (len(lines) - 1) / 2)
            x = places(rows[over], over, values) + shift
            traces.append(model_curve(rows, x.tolist(), metric))
    ticks = sorted(values)[:: len(values) // 17 + 1]
    what = "depth" if over == "layers" else TITLES[over].lower()
    return figure(
        [*traces, majority_line(ends, record.trivial_score, record.trivial_name)],
        f"{metric.heading} against {what} on {record.dataset}",
        TITLES[over],
        f"{metric.title} on the test part",
        380,
        xaxis={
            "tickvals": places(ticks, over, values).tolist(),
            "ticktext": [f"{value:g}" for value in ticks],
            "zeroline": False,
        },
        yaxis=score_axis(metric) | ({"range": [0, 1]} if table.empty and metric.percent else {}),
        showlegend=True,
    )


def model_curve(rows: pd.DataFrame, x: list[float], metric: Metric) -> go.Scatter:
    """A control is thin, and shows its noise only when pointed at."""
    first = rows.iloc[0]
    colour, thin = model_named(first.model).colour, bool(first.control)
    shapes = np.where(rows.unlearned > 0, "x", np.where(rows.reference, "star", "circle"))
    return go.Scatter(
        x=x,
        y=rows["mean"].tolist(),
        name=literal(first.line),
        mode="lines+markers",
        line={"color": colour, "width": 1.5 if thin else 3, "dash": "dot" if thin else "solid"},
        marker={
            "size": ((7 if thin else 10) + 3 * (shapes == "star")).tolist(),
            "opacity": 1,
            "symbol": [s + ("" if whole else "-open") for s, whole in zip(shapes, rows.whole)],
            "line": {"width": 1.5, "color": colour},
        },
        error_y={"array": rows.noise.tolist(), "visible": not thin, "thickness": 1, "width": 0},
        unselected={"marker": {"opacity": 1}},
        customdata=rows[["run", "spread", "finished", "folds"]].to_numpy().tolist(),
        hovertemplate=f"%{{y:{score_format(metric)}}}, from %{{customdata[2]}} of "
        "%{customdata[3]} folds%{hovertext}",
        hovertext=[point_notes(row, metric) for row in rows.itertuples()],
    )


def point_notes(row: Any, metric: Metric) -> str:
    notes = [f"training score {metric.number(row.training)}{metric.unit}"]
    if np.isfinite(row.noise):
        notes.append(f"the gap to the star is sure to ± {metric.number(row.noise)}")
    if row.unlearned:
        notes.append(unlearned_words(row.unlearned))
    return "".join(f"<br>{note}" for note in notes)


def by_layer(
    health: pd.DataFrame, column: str, title: str, axis: str, colour: str, **yaxis: Any
) -> go.Figure:
    line = go.Scatter(x=health.layer, y=health[column], mode="lines+markers", line_color=colour)
    ticks = {"dtick": max(1, len(health) // 4), "tick0": 0}
    return figure([line], title, "Layer", axis, 250, xaxis=ticks, yaxis=yaxis, showlegend=False)


def health_charts(health: pd.DataFrame, colour: str) -> dict[str, go.Figure]:
    """From a `layer_health`."""
    drawn = health.assign(**health[["gradient", "early_gradient"]].clip(lower=TINY))
    log = {"type": "log", "exponentformat": "power"}
    gradient = by_layer(drawn, "gradient", "Gradient", "Length", colour, **log)
    gradient.add_scatter(x=drawn.layer, y=drawn.early_gradient, line={"color": GREY, "dash": "dot"})
    share = {"range": [-0.05, 1.05], "tickformat": ".0%"}
    from_zero = {"rangemode": "tozero"}
    return {
        "dead": by_layer(health, "dead", "Dead units", "Share of the units", colour, **share),
        "gradient": gradient,
        "rank": by_layer(health, "rank", "Effective rank", "Directions", colour, **from_zero),
        "distance": by_layer(
            health, "distance", "Distance of neighbours", "Mean 1 − cosine", colour, **from_zero
        ),
    }
