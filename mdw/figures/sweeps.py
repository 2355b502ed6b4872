"""Charts of a sweep: the score against the swept setting, and what explains it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.config.models import model_named
from mdw.evaluation.depth import title_of
from mdw.figures.style import figure, literal, score_axis, score_band, score_format
from mdw.figures.training import trivial_line
from mdw.runs.naming import unlearned_words
from mdw.runs.run import Run
from mdw.tasks.metrics import Metric

# These are tried in multiples, and may include 0, so their values stand at equal steps.
STEPPED = ("hidden", "learning_rate", "weight_decay", "batch_size", "embedding")


def places(x: Sequence[float], over: str, values: Sequence[float]) -> list[float]:
    return (np.searchsorted(sorted(values), x) if over in STEPPED else np.asarray(x)).tolist()


def swept_axis(over: str, values: Sequence[float]) -> dict[str, Any]:
    ticks = sorted(values)[:: len(values) // 17 + 1]
    labels = [f"{value:g}" for value in ticks]
    return {"tickvals": places(ticks, over, values), "ticktext": labels, "zeroline": False}


def depth_curve(
    table: pd.DataFrame, values: Sequence[float], run: Run, over: str = "layers"
) -> go.Figure:
    """From a `depth_table`. A point's customdata starts with its run."""
    metric = run.metric
    first, last = places([min(values), max(values)], over, values)
    margin = 0.04 * (last - first) or 0.3
    ends = [first - margin, last + margin]
    traces = []
    for model, rows in table.groupby("model", sort=False):
        if rows[over].isna().all():  # the setting can't affect it, so its one score holds all along
            traces += model_curve(str(model), pd.concat([rows, rows]), ends, metric, "lines")
        else:
            x = places(rows[over], over, values)
            traces += model_curve(str(model), rows, x, metric, "lines+markers")
    axis = score_axis(metric) | ({"range": [0, 1]} if table.empty and metric.percent else {})
    what = "depth" if over == "layers" else title_of(over).lower()
    return figure(
        [*traces, trivial_line(ends, run)],
        f"{metric.heading} against {what} on {run.record.dataset}",
        title_of(over),
        f"{metric.title} on the test part",
        380,
        xaxis=swept_axis(over, values),
        yaxis=axis,
        showlegend=True,
    )


def model_curve(
    model: str, rows: pd.DataFrame, x: list[float], metric: Metric, mode: str
) -> list[go.Scatter]:
    spec, style = model_named(model), score_format(metric)
    line = go.Scatter(
        x=x,
        y=rows["mean"].tolist(),
        name=literal(spec.label),
        legendgroup=model,
        mode=mode,
        line={"color": spec.colour, "width": 2.5},
        marker={
            "size": 11,
            "symbol": [
                ("x" if unlearned else "circle") + ("" if whole else "-open")
                for unlearned, whole in zip(rows.unlearned, rows.whole)
            ],
            "line": {"width": 2, "color": spec.colour},
        },
        # A lone point has no band, so it gets a bar.
        error_y={"array": rows.spread.tolist(), "visible": len(rows) == 1},
        unselected={"marker": {"opacity": 1}},
        customdata=rows[["run", "spread", "finished", "folds"]].to_numpy().tolist(),
        hovertemplate=f"%{{y:{style}}} ± %{{customdata[1]:{style}}}<br>%{{customdata[2]}} of "
        "%{customdata[3]} folds%{hovertext}",
        hovertext=[f"<br>{unlearned_words(n)}" if n else "" for n in rows.unlearned],
    )
    return [score_band(x, rows["mean"], rows.spread, metric, spec.colour, model), line]


def model_lines(
    table: pd.DataFrame, x: str, y: str, title: str, axis: str, **layout: Any
) -> go.Figure:
    """One line for each model, against a swept setting or the layers within a run."""
    table = table.dropna(subset=x)
    values = sorted(set(table[x]))
    lines = [
        go.Scatter(
            x=places(rows[x], x, values),
            y=rows[y],
            name=literal(model_named(str(model)).label),
            mode="lines+markers",
            line={"color": model_named(str(model)).colour},
        )
        for model, rows in table.groupby("model", sort=False)
    ]
    name = "Layer" if x == "layer" else title_of(x)
    layout |= {"xaxis": swept_axis(x, values), "showlegend": True}
    return figure(lines, title, name, axis, 280, **layout)
