"""A sweep: what to vary, the curve, and the charts that explain it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from mdw.api.planning import Plan, plan_sweep
from mdw.api.runs import Run, split_name
from mdw.comparison.sweep import depth_table, smoothness_table
from mdw.config.settings import ABOUT, SWEEPABLE, TITLES
from mdw.datasets.dataset import Dataset
from mdw.figures.style import score_axis
from mdw.figures.sweeps import depth_curve, model_lines
from mdw.ui import view
from mdw.ui.components.charts import chart

OFFERED_DEPTHS = [*range(1, 17), 24, 32]
VALUES_HELP = "Each is one run for each model."


def sweep_controls(task: str, depths: Sequence[float], prefix: str = "") -> tuple[str, list[Any]]:
    """The setting to vary and its values. `prefix` keeps a page's choice apart from another's."""
    over = view.choose(
        "Sweep",
        f"{prefix}sweep",
        [name for name in SWEEPABLE if task in ABOUT[name].tasks],
        format_func=TITLES.get,
        width=150,
        help="The setting to vary. The others stay as they are.",
    )
    if over == "layers":
        key = f"{prefix}depths"
        return over, view.choose_several("Depths", key, OFFERED_DEPTHS, depths, help=VALUES_HELP)
    key = f"{prefix}{over}-values"
    usual = ", ".join(f"{value:g}" for value in ABOUT[over].sweep)
    typed = view.text("Values", key, usual, help=f"With commas between. {VALUES_HELP}")
    return over, typed.replace(",", " ").split()


def planned(
    dataset: Dataset, models: list[str], over: str, values: list[Any], shared: dict[str, Any]
) -> Plan:
    if not values:
        return Plan([], "sweep", over)
    others = {name: value for name, value in shared.items() if name != over}
    return plan_sweep(dataset, models, vary={over: values}, **others)


def open_on_train(run: Run) -> None:
    view.go("train", runs=run.id, run=None)


def curve(runs: list[Run], plan: Plan, open_run: Callable[[Run], None] = open_on_train) -> None:
    clicked = st.session_state.pop("clicked-run", None)
    for run in runs:
        if run.id == clicked:
            open_run(run)
    split = split_name(runs[0])
    band = f"SD between {split} folds" if runs[0].settings.folds > 1 else f"SE of one {split} split"
    chart(
        depth_curve(depth_table(runs, plan.over), plan.values, runs[0], plan.over),
        "depth",
        f"Each point is a run: click it to open it. The band is ± one {band}. Hollow points are "
        "unfinished, and will move. At a cross, a fold did not learn its training data.",
        on_click=lambda point: st.session_state.update(
            {"clicked-run": (point.get("customdata") or [None])[0]}
        ),
        live=any(run.active for run in runs),
    )


def explanation(runs: list[Run], over: str) -> None:
    layers = smoothness_table(runs, over)
    if layers.empty:
        return
    metric = runs[0].metric
    st.subheader("If the score gets worse, why?")
    st.markdown(
        "**Over-fitting:** the training score stays good while the test score worsens. "
        "**Over-smoothing:** both worsen, and neighbours grow alike layer by layer. "
        "**Failed training:** both worsen, though neighbours still differ."
    )
    values = sorted(set(layers[over]))
    value = view.switch(
        f"Look inside the runs with {TITLES[over].lower()}",
        "inside",
        values,
        values[-1],
        format_func="{:g}".format,
        help="For the two charts on the right.",
    )
    inside = layers[layers[over] == value]
    titles = f"{metric.title} on the training part", metric.heading
    charts = {
        "training": (
            model_lines(
                depth_table(runs, over), over, "training", *titles, yaxis=score_axis(metric)
            ),
            "At the chosen epoch, without dropout; mean over folds.",
        ),
        "energy": (
            model_lines(inside, "layer", "energy", "Dirichlet energy", "Normalised energy"),
            "How far neighbours' states are apart, on held-out data. 0 is fully smoothed.",
        ),
        "distance": (
            model_lines(inside, "layer", "distance", "Cosine distance", "Mean 1 − cosine"),
            "The same, by direction alone.",
        ),
    }
    for column, (key, (figure, caption)) in zip(st.columns(3), charts.items()):
        if key != "training":
            figure.update_yaxes(rangemode="tozero")
        with column:
            chart(figure, key, caption)
