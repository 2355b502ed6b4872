"""The results of a few runs side by side, and the list of all runs."""

import streamlit as st

from mdw.analysis.mistakes import confusion
from mdw.analysis.naming import describe, short_names
from mdw.analysis.summary import (
    chance_name,
    fold_table,
    run_table,
    score_sentence,
    score_so_far,
)
from mdw.errors import MDWError
from mdw.figures.training import confusion_matrix, fold_scores, learning_curves
from mdw.runs.run import Run
from mdw.runs.store import delete_run, list_runs, load_run
from mdw.ui import access, view
from mdw.ui.data import source_of
from mdw.ui.progress import readable, resume
from mdw.ui.widgets import chart, notes, plain

MAX_OVERLAID = 12


def open_runs(ids: list[str]) -> list[Run]:
    """The runs that a link names. Each that can't be opened gets a sentence."""
    runs = []
    for name in list(dict.fromkeys(ids))[:MAX_OVERLAID]:
        try:
            run = load_run(name)
            runs += [run] if run.record else []
        except MDWError as error:
            st.warning(plain(error), icon=":material/link_off:")
    return runs


def score_cards(runs: list[Run]) -> None:
    with st.container(horizontal=True):
        for run, name in zip(runs, short_names(runs)):
            score = score_so_far(run)
            st.metric(
                plain(name),
                str(score or "…"),
                score.basis if score else run.status,
                delta_color="off",
                delta_arrow="off",
                border=True,
                help=f"{run.settings.score_name} on the test part, of run {run.id}: "
                f"{plain(describe(run))}.",
            )
        st.metric(
            chance_name(runs[0]).capitalize(),
            f"{runs[0].record.majority_rate:.1%}",
            plain(f"of {runs[0].record.dataset}"),
            delta_color="off",
            delta_arrow="off",
            border=True,
            help="The score of a model that has learned nothing.",
        )


def score_line(run: Run) -> None:
    whole = run.status == "done" and run.average_precision is not None
    precision = f" Average precision {run.average_precision:.1%}." if whole else ""
    st.markdown(f"**{plain(describe(run))}.** {score_sentence(run)}{precision}")


def curves(runs: list[Run]) -> None:
    if not (runs := [run for run in runs if run.settings.spec.layer]):
        return
    left, right = st.columns(2)
    with left:
        chart(
            learning_curves(runs, "loss"),
            "loss",
            "Solid: validation. Dotted: training. A widening gap is over-fitting.",
        )
    with right:
        chart(
            learning_curves(runs, "score"),
            "accuracy",
            "Means over the folds so far; the band is ± one SD between folds.",
        )


def details(runs: list[Run]) -> None:
    if not (runs := [run for run in runs if run.finished()]):
        return
    names = dict(zip((run.id for run in runs), short_names(runs)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = view.switch(
            "Look closer at",
            "run",
            list(names),
            list(names)[-1],
            format_func=lambda i: plain(names[i]),
            help="The run for the confusion matrix and the table.",
        )
        if st.button("Inspect this run", icon=":material/search:"):
            view.go("inspect", run=chosen)
    run = next(run for run in runs if run.id == chosen)
    left, right = st.columns(2)
    with left:
        chart(
            fold_scores(runs),
            "folds",
            "With one seed, all models are tested on the same graphs in a fold.",
        )
    if run.settings.task != "link":
        with right:
            figure = confusion_matrix(
                confusion(run), run.dataset.shown_classes, f"Confusion matrix: {names[run.id]}"
            )
            chart(
                figure,
                "confusion",
                "Held-out items of the finished folds. Off the diagonal are mistakes.",
            )
    with st.expander(f"Folds of {plain(describe(run))}"):
        percent = st.column_config.NumberColumn(format="percent")
        st.dataframe(
            fold_table(run),
            hide_index=True,
            column_config=dict.fromkeys(("Test", "Validation", "Training"), percent),
        )
        if run.status == "done":
            st.caption(
                "Optimistic figure, with the epoch chosen on the test folds as in the GIN paper: "
                f"{run.best_epoch_accuracy:.1%}."
            )
    notes(run.record.notes)


def run_list() -> None:
    if not (runs := list_runs()):
        return
    st.subheader("All runs")
    # Ticks are row numbers. A new key drops them when the rows shift, lest they hit other runs.
    key = f"runs-{hash(tuple(run.id for run in runs))}"
    table = st.dataframe(run_table(runs), hide_index=True, on_select="rerun", key=key)
    ticked = [runs[row] for row in table.selection.rows]
    whole = readable(ticked)
    comparable = (
        len({(run.record.fingerprint, run.settings.task) for run in whole}) == 1
        and len(whole) <= MAX_OVERLAID
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Overlay" if len(ticked) > 1 else "Open",
            disabled=not comparable,
            help=f"Up to {MAX_OVERLAID} runs on one dataset.",
        ):
            view.put(dataset=source_of(whole[0]), runs=[run.id for run in whole])
            st.rerun()
        unfinished = [
            run
            for run in whole
            if run.status != "done" and not run.active and access.may_resume(run)
        ]
        resuming = st.button("Resume", key="resume-ticked", disabled=not unfinished)
        if access.is_teacher() and st.button("Delete", disabled=not ticked):
            confirm_delete(ticked)
        st.caption("Tick runs in the first column to open, overlay, resume or delete them.")
    if resuming:
        view.put(runs=unfinished[0].id)
        resume(unfinished)


@st.dialog("Delete runs")
def confirm_delete(runs: list[Run]) -> None:
    st.write(f"This deletes the scores and weights of {plain(', '.join(run.id for run in runs))}.")
    if st.button("Delete for good", type="primary"):
        access.require_teacher("delete runs")
        for run in runs:
            delete_run(run)
        gone = {run.id for run in runs}
        view.put(
            runs=[name for name in view.get_list("runs") if name not in gone] or None, run=None
        )
        st.rerun()
