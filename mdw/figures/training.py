"""Charts of runs: learning curves, fold scores, and held-out predictions against the truth."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.figures.style import (
    GREY,
    TEXT_SIZE,
    click_targets,
    figure,
    literal,
    majority_line,
    score_axis,
    score_band,
    score_format,
    shade,
)
from mdw.store.listing import curve
from mdw.store.mistakes import item_names, tally
from mdw.store.naming import short_names
from mdw.store.run import Run
from mdw.store.scores import same_folds

DASHES = ("solid", "dash", "dashdot", "longdash")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")
LOSSES = {
    "cross_entropy": "Cross-entropy",
    "binary_cross_entropy": "Binary cross-entropy",
    "squared_error": "Squared error, standardised",
}
MAX_POINTS = 3000


class Look(NamedTuple):
    name: str
    colour: str
    dash: str


def looks(runs: list[Run]) -> list[Look]:
    """A model keeps its colour; its further runs get another shade of it, and another dash."""
    found = []
    for i, (run, name) in enumerate(zip(runs, short_names(runs))):
        colour = run.settings.spec.colour
        repeat = sum(other.settings.spec.colour == colour for other in runs[:i])
        found.append(Look(literal(name), shade(colour, repeat), DASHES[repeat % len(DASHES)]))
    return found


def trivial_line(x: list[float], run: Run) -> go.Scatter:
    return majority_line(x, run.record.trivial_score, run.record.trivial_name)


def learning_curves(runs: list[Run], measure: str) -> go.Figure:
    """`measure` is "loss", or "score" for runs that have the same metric."""
    traces = [t for run, look in zip(runs, looks(runs)) for t in run_curves(run, measure, look)]
    epochs = max(run.settings.epochs for run in runs)
    layout: dict[str, Any] = {
        "xaxis": {"range": [0.5, epochs + 0.5], "dtick": 1 if epochs < 10 else None},
        "showlegend": True,
    }
    if measure == "loss":
        return loss_figure(traces, LOSSES[runs[0].target.loss], layout)
    metric = runs[0].metric
    axis = score_axis(metric)
    if not any(len(trace.y) for trace in traces):
        lone_error = not metric.higher_is_better and runs[0].record.trivial_score > 0
        axis["range"] = [0, 1.25 * runs[0].record.trivial_score if lone_error else 1]
    traces.append(trivial_line([1, epochs], runs[0]).update(showlegend=False))
    return figure(traces, metric.heading, "Epoch", metric.title, yaxis=axis, **layout)


def curves_caption(runs: list[Run]) -> str:
    dashed = any(look.dash != "solid" for look in looks(runs))
    validation = "Solid or dashed" if dashed else "Solid"
    return f"{validation}: validation. Dotted: training."


def run_curves(run: Run, measure: str, look: Look) -> list[go.Scatter]:
    """Validation, training in dots, and for a score the band between folds."""
    name, colour, dash = look
    validation = curve(run, f"validation_{measure}")
    mean = validation.mean(axis=1)
    x = np.arange(1, len(mean) + 1)
    shared = {"x": x, "legendgroup": name, "mode": "lines" if len(x) > 3 else "lines+markers"}
    lines = [
        go.Scatter(y=mean, name=name, line={"color": colour, "dash": dash}, **shared),
        go.Scatter(
            y=curve(run, f"train_{measure}").mean(axis=1),
            name=f"{name}, training",
            line={"color": colour, "dash": "dot", "width": 1.3},
            showlegend=False,
            **shared,
        ),
    ]
    if measure == "loss":
        return lines
    return [score_band(x, mean, validation.std(axis=1), run.metric, colour, name), *lines]


def loss_figure(traces: list[go.Scatter], name: str, layout: dict[str, Any]) -> go.Figure:
    """On a log scale only if the losses span enough for it to have ticks."""
    losses = np.concatenate([trace.y for trace in traces])
    if not len(losses):
        return figure(traces, "Loss", "Epoch", name, yaxis_range=[0, 1], **layout)
    if losses.max() < 12 * losses.min():
        return figure(traces, "Loss", "Epoch", name, **layout)
    ticks = [step * 10.0**power for power in range(-8, 13) for step in (1, 3)]
    axis = {"type": "log", "tickvals": ticks, "tickformat": "~g"}
    return figure(traces, "Loss", "Epoch", f"{name} (log)", yaxis=axis, **layout)


def fold_scores(runs: list[Run]) -> go.Figure:
    """Of runs that have the same metric."""
    traces = []
    metric = runs[0].metric
    folds = max(run.settings.folds for run in runs)
    for i, (run, look) in enumerate(zip(runs, looks(runs))):
        finished, unlearned = run.finished(), run.summary.unlearned
        shift = 0.5 * ((i + 0.5) / len(runs) - 0.5)
        traces.append(
            go.Scatter(
                x=[fold + shift for fold in finished],
                y=[fold.score for fold in finished.values()],
                text=["did not learn" if fold in unlearned else "" for fold in finished],
                textposition="top center",
                mode="markers+text",
                marker={"color": look.colour, "size": 10, "symbol": SYMBOLS[i % len(SYMBOLS)]},
                name=look.name,
                hovertemplate=f"%{{y:{score_format(metric)}}}",
            )
        )
    return figure(
        [*traces, trivial_line([-0.5, folds - 0.5], runs[0])],
        "Each fold's test score",
        "Fold",
        metric.heading,
        yaxis=score_axis(metric),
        xaxis={"dtick": 1 + folds // 21, "zeroline": False},
        margin_t=60 + 20 * (len(runs) // 4),  # for each further row of the legend
    )


def folds_caption(runs: list[Run]) -> str:
    if len(runs) == 1:
        return "Each fold's model is tested on items that it never trained on."
    if same_folds(runs):
        return "In each fold, all these models are tested on the same items."
    return "These runs were split differently, so a fold holds other items in each."


def against_truth(run: Run, table: pd.DataFrame, column: int, name: str) -> go.Figure:
    """Whichever suits the target, from a table of `mistakes.predictions`."""
    target = run.target
    about = " on ".join(filter(None, [name, target.subject(column)]))
    if target.numeric:
        return predicted_against_true(run, table, f"Predicted against true: {about}")
    counts = tally(table, len(target.answer_names))
    return confusion_matrix(counts, target.answer_names, f"Confusion matrix: {about}")


def predicted_against_true(run: Run, table: pd.DataFrame, title: str) -> go.Figure:
    """A point's customdata is its item."""
    if len(table) > MAX_POINTS:
        table = table.sample(MAX_POINTS, random_state=0)
        title = f"{title} ({MAX_POINTS:,} of the items)"
    values = table[["truth", "predicted"]].stack()
    ends = [values.min(), values.max()]
    points = go.Scatter(
        x=table.truth.tolist(),
        y=table.predicted.tolist(),
        mode="markers",
        marker={"color": run.settings.spec.colour, "size": 6, "opacity": 0.55},
        customdata=[[item] for item in table.item.tolist()],
        hovertext=[literal(name[:50]) for name in item_names(run.dataset, table.item)],
        hovertemplate="%{hovertext}<br>true %{x:.3~r}, predicted %{y:.3~r}<extra></extra>",
    )
    line = {"color": GREY, "dash": "dash", "width": 1.5}
    perfect = go.Scatter(x=ends, y=ends, mode="lines", line=line, hoverinfo="skip")
    return figure([points, perfect], title, "True value", "Predicted value", showlegend=False)


def confusion_matrix(counts: np.ndarray, classes: list[str], title: str) -> go.Figure:
    names = [literal(name) for name in classes]
    numbers = "%{z}" if len(names) <= 10 else None
    cells = go.Heatmap(
        z=counts,
        zmin=0,
        colorscale="Blues",
        texttemplate=numbers,
        textfont_size=TEXT_SIZE,
        hoverinfo="skip",
        colorbar={"thickness": 10},
    )
    truth, predicted = np.nonzero(counts)
    hover = [f"{counts[t, p]} × {names[t]}, predicted {names[p]}" for t, p in zip(truth, predicted)]
    axis = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "showgrid": False,
        "zeroline": False,
    }
    ends = [-0.5, len(names) - 0.5]
    return figure(
        [cells, click_targets(predicted, truth, hover, 190 / len(names))],
        title,
        "Predicted class",
        "True class",
        showlegend=False,
        xaxis=axis | {"range": ends},
        yaxis=axis | {"range": ends[::-1]},
        hoverdistance=-1,
    )
