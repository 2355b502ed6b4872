"""The results on the Train page: the answer, the curves, and a closer look at one run."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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
    score_so_far,
    short_names,
    target_lines,
)
from mdw.comparison.standing import standing
from mdw.datasets.dataset import Dataset
from mdw.figures.training import (
    against_truth,
    curves_caption,
    fold_scores,
    folds_caption,
    learning_curves,
)
from mdw.reports.tables import markdown_table
from mdw.tasks.metrics import plain_number
from mdw.ui import view
from mdw.ui.components.baselines import offer_baselines, stored_baselines
from mdw.ui.components.charts import chart
from mdw.ui.components.export_buttons import answers_button
from mdw.ui.components.finished import once_finished
from mdw.ui.components.graph import show_examples
from mdw.ui.components.progress import watch
from mdw.ui.components.reliability import reliability
from mdw.ui.components.run_list import run_list
from mdw.ui.components.run_picker import most_telling, suggest
from mdw.ui.components.tables import markdown_with_tables
from mdw.ui.components.target_picker import target_picker
from mdw.ui.components.widgets import PageEnds, mistakes_as_sentences, notes, plain
from mdw.words import in_a_row

LARGEST_ERRORS = 8
TABS = {
    "curves": "Scores and curves",
    "folds": "Folds",
    "predictions": "Predictions",
    "all": "All runs",
}

standing_of = once_finished(standing)


def by_metric(runs: list[Run]) -> list[list[Run]]:
    """Scores in different metrics never share an axis."""
    metrics = dict.fromkeys(run.settings.metric for run in runs)
    return [[run for run in runs if run.settings.metric == metric] for metric in metrics]


def results(runs: list[Run], dataset: Dataset | None) -> None:
    """Without runs, it shows the dataset that they would be trained on."""
    baselines = []
    with mistakes_as_sentences():
        baselines = stored_baselines(runs)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(answer(runs, baselines), width="stretch")
        onwards(runs)
    shows = {"curves": lambda: overview(runs, baselines) if runs else invitation(dataset)}
    if runs:
        shows["folds"] = lambda: folds(runs, baselines)
        if runs[0].settings.task != "link":
            shows["predictions"] = lambda: held_out_predictions(runs)
    view.tabs("results", shows | {"all": run_list}, TABS)


def answer(runs: list[Run], baselines: list[Run]) -> str:
    if not runs:
        return "How well does a model learn this data? Choose models and press **Train**."
    if any(run.status != "done" for run in runs):
        names = plain(in_a_row(short_names(runs)))
        return f"The scores of {names} are not final until every fold is trained."
    finding, more = standing_of([*runs, *(run for run in baselines if run.status == "done")])
    return f"**{plain(finding)}** {plain(more)}"


def chosen_run(runs: list[Run]) -> Run:
    return next((run for run in runs if run.id == view.get("run")), None) or most_telling(runs)


def onwards(runs: list[Run]) -> None:
    if not runs:
        return
    run = chosen_run(runs)
    if not any(each.active for each in runs):
        suggest(run)
    if run.settings.task != "graph":
        answers_button(run)
    label = f"Inspect {plain(run.settings.spec.label)}"
    if st.button(label, icon=":material/search:", help=plain(describe(run))):
        view.go("inspect", run=run.id)


def invitation(dataset: Dataset | None) -> None:
    if dataset is not None:
        show_examples(dataset)
    st.caption(
        "Curves appear here as the models learn, then each one's score on data that it has never "
        "seen. You can leave the page meanwhile."
    )


def overview(runs: list[Run], baselines: list[Run]) -> None:
    """Scores and curves that keep up with training."""
    training = any(run.active for run in runs)

    def show() -> None:
        if training and not any(run.active for run in runs):
            st.rerun()  # the answer above needn't wait for a slow baseline
        left, right = st.columns([3, 8])
        with left:
            for group in by_metric(runs):
                score_table(group, baselines if runs[0] in group else [])
            notes(list(dict.fromkeys(note for run in runs for note in notes_of(run))))
        with right:
            curves(runs)

    watch(runs + baselines, show)
    with mistakes_as_sentences():
        offer_baselines(runs[0])


def score_table(runs: list[Run], baselines: list[Run]) -> None:
    """Of runs that have the same metric."""
    first, listed = runs[0], [*runs, *baselines]
    names = [plain(name) for name in short_names(runs)]
    names += [f"*{run.settings.spec.label}*" for run in baselines]
    scores = [score_so_far(run) for run in listed]
    grid = [["Model", plain(first.metric.heading)]]
    grid += [
        [name, score.in_full + " so far" * (not score.whole) if score else run.status]
        for run, name, score in zip(listed, names, scores)
    ]
    trivial = first.record.trivial_name.capitalize()
    grid.append([trivial, first.metric.format(first.record.trivial_score)])
    markdown_with_tables(markdown_table(grid))
    meanings = dict.fromkeys(score.meaning for score in scores if score and score.whole)
    whose = "the same folds" if same_folds(runs) else f"the folds of {names[0]}"
    specs = [run.settings.spec for run in baselines]
    st.caption(
        f"On the test part: {'; '.join(meanings) or 'the mean of the finished folds'}."
        + f" Baselines, in italics, get {whose}." * bool(baselines),
        help="\n\n".join(f"**{spec.label}**: {spec.summary}" for spec in specs) or None,
    )


def curves(runs: list[Run]) -> None:
    live = any(run.active for run in runs)
    if not (runs := [run for run in runs if run.settings.spec.layer]):
        st.caption("Only a neural network has learning curves.")
        return
    shown = curve_charts(runs)
    for place, (key, figure, caption) in zip(st.columns(len(shown)), shown):
        with place:
            chart(figure, key, caption, live=live, grows=True)


@once_finished
def curve_charts(runs: list[Run]) -> list[tuple[str, go.Figure, str]]:
    """Each with its key and its caption."""
    band = "The band is ± one SD between folds. Grey: a model that has learned nothing."
    shown = [("loss", learning_curves(runs, "loss"), curves_caption(runs))]
    shown += [
        (f"score{i or ''}", learning_curves(group, "score"), band)
        for i, group in enumerate(by_metric(runs))
    ]
    return [(key, figure.update_layout(height=330), caption) for key, figure, caption in shown]


def other_settings_note(runs: list[Run], asked_for: list[Run]) -> None:
    """The results stay in view while the controls change, so say when they no longer match."""
    if {run.id for run in runs} != {run.id for run in asked_for}:
        names = "; ".join(describe(run) for run in runs)
        notes(
            [f"Shown below, in place of the settings above: {names}, on {runs[0].record.dataset}."]
        )


def run_switch(runs: list[Run]) -> tuple[Run, str, DeltaGenerator]:
    """The run to look closer at, its name, and the row that the switch stands in."""
    if any(run.status != "done" for run in runs):
        watch(runs, lambda: None, each_fold=True)
    if not (started := [run for run in runs if run.finished()]):
        st.info("No fold is finished yet.")
        raise PageEnds
    names = dict(zip((run.id for run in started), short_names(started)))
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        view.switch(
            "Look closer at",
            "run",
            list(names),
            most_telling(started).id,
            format_func=lambda i: plain(names[i]),
            label_visibility="collapsed",
        )
    run = chosen_run(started)
    return run, names[run.id], row


def folds(runs: list[Run], baselines: list[Run]) -> None:
    run, *_ = run_switch(runs)
    alike = [each for each in runs + baselines if each.metric == run.metric and each.finished()]
    left, right = st.columns(2, gap="medium")
    with left:
        chart(fold_scores(alike), "folds", folds_caption(alike), grows=True)
    with right, st.container(gap="xsmall"):
        table = fold_table(run)
        st.dataframe(table, hide_index=True, row_height=24, height=38 + 24 * min(10, len(table)))
        if run.status == "done":
            st.caption(f"Means over the test folds: {all_metrics(run)} {optimistic_sentence(run)}")


def held_out_predictions(runs: list[Run]) -> None:
    run, name, row = run_switch(runs)
    with row:
        column = target_picker(run.target)
    several, table = len(run.target.questions) > 1, predictions(run, column)
    left, right, *third = st.columns(2 + several, gap="medium")
    with left:
        off = "The further from the line, the worse." if run.target.numeric else ""
        caption = f"Held-out items of the finished folds. {off or 'Off the diagonal are mistakes.'}"
        chart(against_truth(run, table, column, name), "confusion", caption, grows=True)
    with right:
        if run.target.numeric:
            largest_errors(run, table)
        elif run.status == "done":
            reliability(run, name, column)
    for place in third:
        place.dataframe(target_lines(run), hide_index=True, row_height=28, height=300)
        place.caption("Each target's test score. The run's score is their mean.")


def largest_errors(run: Run, table: pd.DataFrame) -> None:
    worst = table.nlargest(LARGEST_ERRORS, "error")
    numbers = worst[["truth", "predicted", "error"]].map(plain_number).to_numpy()
    shown = pd.DataFrame(numbers, columns=["True", "Predicted", "Error"])
    shown.insert(0, "Largest errors", item_names(run.dataset, worst.item))
    shown.insert(1, "Number", worst.item.to_numpy())
    wide = {"Largest errors": st.column_config.TextColumn(width="medium")}
    st.dataframe(shown, hide_index=True, row_height=28, column_config=wide)
