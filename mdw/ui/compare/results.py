"""The table, the verdicts and the ablation."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdw.api.runs import Run
from mdw.comparison.comparison import Comparison, compare_runs, comparison_notes
from mdw.comparison.verdicts import Overall, Verdict
from mdw.datasets.dataset import Dataset
from mdw.figures.comparison import forest, paired_differences
from mdw.paper.experiments import ABLATION
from mdw.reports.tables import (
    caption,
    correction,
    markdown_table,
    ranks_sentence,
    score_grid,
    score_text,
)
from mdw.ui import view
from mdw.ui.components.charts import chart
from mdw.ui.components.export_buttons import export_button
from mdw.ui.components.finished import once_finished
from mdw.ui.components.progress import watch
from mdw.ui.components.run_picker import choose_run
from mdw.ui.components.tables import markdown_with_tables
from mdw.ui.components.verdicts import FOREST, optimistic_toggle, say
from mdw.ui.components.widgets import notes, plain

ALL = "all"  # in place of a dataset's id
TABS = {"gap": "The gap", "scores": "Scores", "ideas": "Does each idea help?"}

compared = once_finished(compare_runs)  # a comparison keeps its tables


def results(
    runs: list[Run], models: list[str], datasets: list[Dataset], controls: DeltaGenerator
) -> None:
    with controls:
        st.space("stretch")
        onwards = st.container(width="content")
        with st.popover("Options", key="options"):
            margin, optimistic = margin_box(runs), optimistic_toggle()
        export_button(runs, models, margin)
    if any(run.active for run in runs):
        st.markdown("The verdict comes when every fold is trained.")
        watch(runs, lambda: score_table(compare_runs(runs, models, margin), optimistic))
        return
    comparison = compared(runs, tuple(models), margin)
    if any(run.status != "done" for run in runs):
        watch(runs, lambda: None)
    shows = {
        "scores": partial(scores, comparison, datasets, optimistic),
        "ideas": partial(ablation, comparison, models),
    }
    if len(comparison.entries) > 1:
        words, pickers = st.columns([2 if len(comparison.datasets) > 1 else 3, 1.2])
        with pickers:
            on, a, b = question(comparison)
        verdict = comparison.across(a, b) if on == ALL else comparison.on(on, a, b)
        with words:
            say(verdict)
        with onwards:
            predict_button(None if on == ALL else comparison.winner(on))
        if len(comparison.datasets) > 1:  # the table is wide, and gets a tab to itself
            shows = {"gap": partial(gap, comparison, verdict)} | shows
        else:
            shows["scores"] = partial(side_by_side, shows["scores"], comparison, verdict)
    view.tabs("shown", shows, TABS)


def side_by_side(table: Callable[[], None], comparison: Comparison, verdict: Verdict) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        table()
    with right:
        gap(comparison, verdict)


def scores(comparison: Comparison, datasets: list[Dataset], optimistic: bool) -> None:
    with st.container(gap="xsmall"):
        score_table(comparison, optimistic)
        aside = ["Export always holds the held-out table, never this optimistic one."] * optimistic
        notes(aside + comparison_notes(comparison, datasets))


def predict_button(winner: Run | None) -> None:
    if winner and winner.settings.task == "graph":
        label = f"Predict with {plain(winner.settings.spec.label)}"
        about = f"It has the best mean score on {plain(winner.record.dataset)}."
        if st.button(label, icon=":material/science:", help=about):
            choose_run(winner.id)
            view.go("predict", **{"model-file": None})


def margin_box(runs: list[Run]) -> float | None:
    units = {run.metric.percent or run.metric.name for run in runs}
    if len(units) > 1:
        return None
    metric = runs[0].metric
    return view.number(
        f"Equivalent within ± ({'points' if metric.percent else metric.title})",
        "margin" if metric.percent else f"margin-{metric.name}",
        1e-9,
        100.0 if metric.percent else 1e12,
        None,
        format="%g",
        step=0.5,
        placeholder="2" if metric.percent else "auto",
        help="A gap too small to matter. Fix it before you see the results. It starts as 2 "
        "points, or for RMSE and MAE as 5% of the target's SD.",
    )


def score_table(comparison: Comparison, optimistic: bool) -> None:
    markdown_with_tables(markdown_table(score_grid(comparison, plain, optimistic=optimistic)))
    st.caption(plain(caption(comparison, optimistic=optimistic)))


def question(comparison: Comparison) -> tuple[str, str, str]:
    """The ids of the dataset and of the two models that the user asks about."""
    entries, benchmarks = comparison.entries, comparison.datasets
    first, second = (
        ("mdw-gcn", "gin") if {"mdw-gcn", "gin"} <= set(entries) else comparison.asked()[0]
    )
    named = {"format_func": lambda key: entries[key].name}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        a = view.choose("Is", "a", list(entries), first, help="The first model.", **named)
        others = [key for key in entries if key != a and comparison.meetings(a, key)]
        usual = next(key for key in (second, first, *others) if key in others)
        b = view.choose("better than", "b", others, usual, help="The second model.", **named)
        places = [ALL] * comparison.has_overall(a, b) + comparison.meetings(a, b)
        if len(benchmarks) == 1:
            return places[0], a, b
        on = view.choose(
            "on",
            "on",
            places,
            format_func=lambda key: "all datasets" if key == ALL else benchmarks[key].name,
            help="One dataset; or with five or more, all of them.",
        )
    return on, a, b


def gap(comparison: Comparison, verdict: Verdict) -> None:
    if not (found := verdict.shown):
        return
    if isinstance(verdict, Overall):
        pairs = f" It is corrected for {found.comparisons} pairs." * (found.comparisons > 1)
        chart(forest(verdict), "forest", FOREST + pairs, grows=True)
        st.markdown(plain(ranks_sentence(comparison)))
    else:
        how = "Each dot is a test fold. Gaps within the grey margin don't matter. "
        chart(
            paired_differences(verdict), "paired", how + correction(found.comparisons), grows=True
        )


def ablation(comparison: Comparison, models: list[str]) -> None:
    if not set(ABLATION) <= set(comparison.entries):
        st.caption("The 2 × 2 ablation needs GIN, D-GCN, A-GCN and MDW-GCN.")
        st.button("Add them", on_click=lambda: view.put(models=sorted({*models, *ABLATION})))
        return
    if comparison.has_overall("mdw-gcn", "gin"):
        cells = [gain_on_gin(comparison.across(model, "gin")) for model in ABLATION[1:]]
        square("Over all datasets", ["**GIN**", *cells])
        return
    rows = {(row.dataset, row.entry): row for row in comparison.summary.itertuples()}
    for on, benchmark in comparison.datasets.items():
        cells = [gain_on_gin(comparison.on(on, model, "gin")) for model in ABLATION[1:]]
        square(benchmark.name, [f"**GIN** {score_text(rows[on, 'gin'])}", *cells])


def gain_on_gin(verdict: Verdict) -> str:
    return f"**{verdict.a.name}** {verdict.interval()} on GIN: {verdict.verdict}"


def square(title: str, cells: list[str]) -> None:
    grid = [
        [plain(title), "Plain sum", "Degree weights"],
        ["All layers alike", *cells[:2]],
        ["Cosine fusion", *cells[2:]],
    ]
    markdown_with_tables(markdown_table(grid))
