"""The results of a few runs side by side."""

import pandas as pd
import streamlit as st

from mdw.api.runs import (
    Run,
    all_metrics,
    describe,
    fold_table,
    item_names,
    notes_of,
    optimistic_sentence,
    predictions,
    same_folds,
    score_sentence,
    score_so_far,
    short_names,
    target_lines,
)
from mdw.figures.training import (
    against_truth,
    curves_caption,
    fold_scores,
    folds_caption,
    learning_curves,
)
from mdw.tasks.metrics import plain_number
from mdw.ui import view
from mdw.ui.components.baselines import offer_baselines, say_baselines, stored_baselines
from mdw.ui.components.charts import chart
from mdw.ui.components.progress import watch
from mdw.ui.components.reliability import reliability
from mdw.ui.components.run_picker import most_telling, suggest
from mdw.ui.components.target_picker import target_picker
from mdw.ui.components.widgets import mistakes_as_sentences, notes, plain

LARGEST_ERRORS = 8


def by_metric(runs: list[Run]) -> list[list[Run]]:
    """Scores in different metrics never share an axis."""
    metrics = dict.fromkeys(run.settings.metric for run in runs)
    return [[run for run in runs if run.settings.metric == metric] for metric in metrics]


def card(label: str, value: str, basis: str, explanation: str) -> None:
    st.metric(
        plain(label),
        value,
        plain(basis),
        delta_color="off",
        delta_arrow="off",
        border=True,
        help=plain(explanation),
    )


def score_cards(runs: list[Run], baselines: list[Run]) -> None:
    with st.container(horizontal=True):
        for run, name in zip(runs, short_names(runs)):
            score = score_so_far(run)
            card(
                f"{name} · {run.metric.heading}",
                str(score or "…"),
                score.basis if score else run.status,
                f"On the test part, of run {run.id}: {describe(run)}.",
            )
        for first, *_ in by_metric(runs):
            card(
                f"{first.record.trivial_name.capitalize()} · {first.metric.title}",
                first.metric.format(first.record.trivial_score),
                f"of {first.record.dataset}",
                "The score of a model that has learned nothing.",
            )
    if baselines:
        folds = "same folds" if same_folds(runs) else f"folds of {plain(short_names(runs)[0])}"
        say_baselines(f"Baselines on the {folds}:", baselines)


def score_line(run: Run, baselines: list[Run]) -> None:
    say_baselines(f"**{plain(describe(run))}.** {score_sentence(run)}", baselines)
    if run.status == "done":
        st.caption(all_metrics(run))


def curves(runs: list[Run]) -> None:
    live = any(run.active for run in runs)
    if not (runs := [run for run in runs if run.settings.spec.layer]):
        return
    groups = by_metric(runs)
    left, *others = st.columns(1 + len(groups))
    with left:
        chart(learning_curves(runs, "loss"), "loss", curves_caption(runs), live=live)
    for i, (column, group) in enumerate(zip(others, groups)):
        with column:
            caption = "On the same two parts, not the test. The band is ± one SD between folds."
            chart(learning_curves(group, "score"), f"score{i or ''}", caption, live=live)


def other_settings_note(runs: list[Run], asked_for: list[Run]) -> None:
    """The results stay in view while the controls change, so say when they no longer match."""
    if {run.id for run in runs} != {run.id for run in asked_for}:
        names = "; ".join(describe(run) for run in runs)
        notes(
            [f"Shown below, in place of the settings above: {names}, on {runs[0].record.dataset}."]
        )


def details(runs: list[Run], baselines: list[Run]) -> None:
    settled = not any(run.active for run in runs)
    if not (runs := [run for run in runs if run.finished()]):
        return
    names = dict(zip((run.id for run in runs), short_names(runs)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = view.switch(
            "Look closer at",
            "run",
            list(names),
            most_telling(runs).id,
            format_func=lambda i: plain(names[i]),
            help="The run whose held-out predictions and folds are shown.",
        )
        run = next(run for run in runs if run.id == chosen)
        column = target_picker(run.target)
        if st.button("Inspect this run", icon=":material/search:"):
            view.go("inspect", run=chosen)
    if settled:
        suggest(run)
    held_out_results(run, names[run.id], column, [*runs, *baselines])


def held_out_results(run: Run, name: str, column: int, beside: list[Run]) -> None:
    """A run's test results: fold by fold among the others, then item by item."""
    alike = [each for each in beside if each.metric == run.metric and each.finished()]
    has_probabilities = not run.target.numeric and run.settings.task != "link"
    left, right, *third = st.columns(3 if has_probabilities and run.status == "done" else 2)
    with left:
        chart(fold_scores(alike), "folds", folds_caption(alike))
        if len(run.target.questions) > 1:
            st.dataframe(target_lines(run), hide_index=True, row_height=28)
            st.caption("Each target's test score. The run's score is their mean.")
    if run.settings.task != "link":
        with right:
            item_by_item(run, name, column)
    for place in third:
        with place:
            reliability(run, name, column)
    fold_details(run)


def item_by_item(run: Run, name: str, column: int) -> None:
    table = predictions(run, column)
    off = "The further from the line, the worse." if run.target.numeric else ""
    caption = f"Held-out items of the finished folds. {off or 'Off the diagonal are mistakes.'}"
    chart(against_truth(run, table, column, name), "confusion", caption)
    if run.target.numeric:
        worst = table.nlargest(LARGEST_ERRORS, "error")
        numbers = worst[["truth", "predicted", "error"]].map(plain_number).to_numpy()
        shown = pd.DataFrame(numbers, columns=["True", "Predicted", "Error"])
        shown.insert(0, "Largest errors", item_names(run.dataset, worst.item))
        shown.insert(1, "Number", worst.item.to_numpy())
        wide = {"Largest errors": st.column_config.TextColumn(width="medium")}
        st.dataframe(shown, hide_index=True, row_height=28, column_config=wide)


def fold_details(run: Run) -> None:
    searched = len(run.settings.candidates()) > 1
    with st.expander(f"Folds of {plain(describe(run))}", expanded=searched):
        st.dataframe(fold_table(run), hide_index=True)
        if run.status == "done":
            st.caption(f"Means over the test folds: {all_metrics(run)} {optimistic_sentence(run)}")
    notes(notes_of(run))


def results(runs: list[Run]) -> None:
    """Scores and curves that keep up with training, then a closer look at one run."""
    baselines = []
    with mistakes_as_sentences():
        baselines = stored_baselines(runs)
    training = any(run.active for run in runs)

    def overview() -> None:
        if training and not any(run.active for run in runs):
            st.rerun()  # the details below needn't wait for a slow baseline
        score_cards(runs, baselines)
        curves(runs)

    watch(runs + baselines, overview)
    with mistakes_as_sentences():
        offer_baselines(runs[0])
        details(runs, baselines)
