"""A sweep: what to vary, the curve, and the cause of a fall."""

from collections.abc import Iterator
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from mdw.api.planning import Plan, plan_sweep
from mdw.api.runs import Run, describe, score_so_far, split_name
from mdw.comparison.diagnosis import Diagnosis, diagnose, plan_remedies
from mdw.comparison.sweep import best_on_validation, lines_of, value_of
from mdw.config.settings import ABOUT, DEPTHS, SWEEPABLE, TITLES
from mdw.datasets.dataset import Dataset
from mdw.figures.sweeps import health_charts, sweep_curve
from mdw.ui import view
from mdw.ui.components.charts import chart
from mdw.ui.components.finished import once_finished
from mdw.ui.components.progress import start_button, watch
from mdw.ui.components.run_picker import has_all, own_runs
from mdw.ui.components.settings import chosen_device
from mdw.ui.components.widgets import plain

OFFERED_DEPTHS = [*range(1, 17), 24, 32]
VALUES_HELP = "Each is one run for each model."
CAPTIONS = {
    "dead": "A dead unit has one value on all nodes.",
    "gradient": "At the chosen epoch; dotted, after the first. 0 is drawn at 10⁻¹².",
    "rank": "At 1, all nodes' states lie on one line.",
    "distance": "At 0, neighbours' states point the same way.",
}

remedies_of = once_finished(plan_remedies)


def setting_picker(task: str) -> str:
    return view.choose(
        "Sweep",
        "sweep",
        [name for name in SWEEPABLE if task in ABOUT[name].tasks],
        format_func=TITLES.get,
        width=150,
        help="The setting to vary. The others stay as they are.",
    )


def values_picker(over: str) -> list[Any]:
    if over == "layers":
        return view.choose_several("Depths", "depths", OFFERED_DEPTHS, DEPTHS, help=VALUES_HELP)
    key = f"{over}-values"
    usual = ", ".join(f"{value:g}" for value in ABOUT[over].sweep)
    typed = view.text("Values", key, usual, help=f"With commas between. {VALUES_HELP}")
    return typed.replace(",", " ").split()


def why_toggle(over: str, values: list[Any]) -> bool:
    about = "Add the thin lines that help to explain a fall, and say what causes it."
    return over == "layers" and len(values) > 1 and view.toggle("Why", "why", True, help=about)


def planned(
    dataset: Dataset, models: list[str], over: str, values: list[Any], why: bool, **shared: Any
) -> Plan:
    if not values:
        return Plan([], over)
    others = {name: value for name, value in shared.items() if name != over}
    return plan_sweep(dataset, models, vary={over: values}, why=why, **others)


def sweep_results(runs: list[Run], plan: Plan, why: bool) -> None:
    """The sentences, the curve, and the point that was clicked."""
    words, picture = st.columns([3, 7], gap="medium")
    with picture:
        watch(runs, lambda: curve(runs, plan))
    with words:
        if not has_all(plan):
            st.markdown(
                f"Press **Run the sweep** for the rest. It reuses what is stored: {len(runs)} of "
                f"{len(plan.specs)} runs."
            )
        elif not all(run.summary.done for run in runs):
            st.markdown("The answer comes when every fold is trained.")
        elif why:
            sentences(runs)
        else:
            st.markdown("\n\n".join(choices(runs, plan.over)))
    for run in runs:
        if run.id == view.get("point"):
            dialog = st.dialog(plain(describe(run)), width="large", on_dismiss=forget_point)
            dialog(layer_by_layer)(run)


def choices(runs: list[Run], over: str) -> Iterator[str]:
    """For each line, the value that validation likes best, and its test score."""
    for name, line in lines_of(runs).items():
        best = best_on_validation(line)
        value = f"{TITLES[over].lower()} = {value_of(best.settings, over):g}"
        finding = f"{name} does best on validation with {value}." if line[1:] else f"{name}:"
        yield f"**{plain(finding)}** Its test score is {score_so_far(best)}."


def sentences(runs: list[Run]) -> None:
    """Those that name a cause come first."""
    remedies = remedies_of(runs, device := chosen_device())
    found = sorted(diagnose(runs, device), key=lambda each: each.cause == "no fall")
    st.markdown("\n\n".join(sentence_of(each) for each in found))
    started = own_runs(controls := remedies.runs)
    if any(run.active for run in started):
        watch(started, lambda: None)
    elif not all(run.summary.done for run in controls):
        row = st.container(horizontal=True, vertical_alignment="center")
        if start_button(row, "Find the cause", remedies):
            st.rerun()


def sentence_of(found: Diagnosis) -> str:
    if found.cause == "no fall":
        return plain(found.sentence)
    return f"**{plain(found.finding)}** {plain(found.evidence)}"


def clicked(point: dict[str, Any]) -> None:
    view.put(point=(point.get("customdata") or [None])[0])
    st.session_state["point-clicked"] = True


def forget_point() -> None:
    view.put(point=None)


@once_finished
def curve_of(runs: list[Run], values: tuple[Any, ...], over: str) -> go.Figure:
    return sweep_curve(runs, values, over).update_layout(height=345)


def curve(runs: list[Run], plan: Plan) -> None:
    if st.session_state.pop("point-clicked", False):
        st.rerun()  # the click ran only this part of the page
    live, count = any(run.active for run in runs), runs[0].settings.folds
    basis = f"{count} {split_name(runs[0])} folds" if count > 1 else "one split's test items"
    caption = (
        f"A bar is the 95% interval of the gap to its line's star, paired over {basis}. The star "
        "is validation's choice. At a cross, a fold did not learn. Click a point to look inside."
    )
    caption += " Hollow points are unfinished, and will move." * live
    figure = curve_of(runs, tuple(plan.values), plan.over)
    chart(figure, "depth", caption, on_click=clicked, live=live, grows=True)


def layer_by_layer(run: Run) -> None:
    spec = run.settings.spec
    if st.button("Open this run", icon=":material/open_in_new:"):
        forget_point()
        view.go("train", runs=run.id, run=None, results=None)
    if not spec.layer or spec.opaque or not run.finished():
        st.caption("This point has no trained layers to look into.")
        return
    from mdw.inspection.layer_health import layer_health, typical_fold  # which load torch

    health = layer_health(run, fold := typical_fold(run))
    dead, last = health.layer[health.dead == 1], health.iloc[-1]
    st.markdown(
        f"In fold {fold}, which has the middle score, "
        + (
            f"no unit tells any two nodes apart in layer {dead.min()}."
            if len(dead)
            else f"up to {health.dead.max():.0%} of a layer's units are dead, and the last "
            f"layer's states spread in {last['rank']:.1f} directions."
        )
    )
    charts = health_charts(health, spec.colour)
    for column, (key, figure) in zip(st.columns(len(charts)), charts.items()):
        with column:
            chart(figure, key, CAPTIONS[key])
