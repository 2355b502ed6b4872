"""The list of all runs, to open, resume or delete them."""

import streamlit as st

from mdw.api.runs import Run, delete_run, list_runs, readable, run_table
from mdw.ui import access, view
from mdw.ui.components.progress import refresh_seconds, resume
from mdw.ui.components.run_picker import (
    MAX_OVERLAID,
    follow,
    run_label,
    visible,
)
from mdw.ui.components.widgets import mistakes_as_sentences, plain, refreshed
from mdw.words import counted

ROWS = 100  # a row costs a look into its run's folder
MOST_NAMED = 12


def run_list() -> None:
    if not (runs := visible(list_runs())):
        st.caption("There are no runs yet.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = view.text("Find", "find", width=260, placeholder="Dataset, model or id")
        found = matching(runs, search)
        pages = -(-len(found) // ROWS)
        page = view.number("Page", "runs-page", 1, pages, 1, width=125) if pages > 1 else 1

    def shown(runs: list[Run]) -> list[Run]:
        return runs[(page - 1) * ROWS : page * ROWS]

    live = any(run.active for run in shown(found))

    def table() -> None:
        with mistakes_as_sentences():
            now = matching(visible(list_runs()), search) if live else found
            if live and not any(run.active for run in shown(now)):
                st.rerun()  # which ends the refreshing
            ticked_rows(shown(now), len(now))

    refreshed(table, 4 * refresh_seconds() if live else None)
    if doomed := st.session_state.pop("runs-to-delete", None):
        confirm_delete(doomed)  # out here, since refreshing the table would close it


def matching(runs: list[Run], search: str) -> list[Run]:
    if not (words := search.lower().split()):
        return runs
    return [run for run in runs if all(w in f"{run_label(run)} {run.id}".lower() for w in words)]


def ticked_rows(runs: list[Run], total: int) -> None:
    if not runs:
        st.caption("No run matches.")
        return
    table = run_table(runs)
    # Ticks are row numbers. A new key drops them when the rows shift, lest they hit other runs.
    key = f"runs-{hash(tuple(run.id for run in runs))}"
    hidden = None if table.Problem.any() else {"Problem": None}
    height = 38 + 28 * min(len(table), 8)
    shown = st.dataframe(
        table,
        hide_index=True,
        column_config=hidden,
        on_select="rerun",
        key=key,
        row_height=28,
        height=height,
    )
    ticked = [runs[row] for row in shown.selection.rows]
    stopped = [
        run
        for run in readable(ticked)
        if run.status != "done" and not run.active and access.person().may_resume(run)
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        open_button(readable(ticked))
        resuming = st.button("Resume", key="resume-ticked", disabled=not stopped)
        if access.is_teacher() and st.button("Delete", disabled=not ticked):
            st.session_state["runs-to-delete"] = ticked
            st.rerun()
        part = f"{len(runs)} of {total:,} runs, newest first. " if total > len(runs) else ""
        st.caption(f"{part}Tick runs in the first column to open, overlay, resume or delete them.")
    if resuming:
        show(stopped[:1])
        resume(stopped)


def show(runs: list[Run]) -> None:
    follow(runs[0])
    view.put(runs=[run.id for run in runs], run=None, results=None)


def open_button(runs: list[Run]) -> None:
    kinds = {(run.record.fingerprint, run.settings.task, run.settings.metric) for run in runs}
    if st.button(
        "Overlay" if len(runs) > 1 else "Open",
        disabled=len(kinds) != 1 or len(runs) > MAX_OVERLAID,
        help=f"Up to {MAX_OVERLAID} runs on one dataset, with one metric.",
    ):
        show(runs)
        st.rerun()


@st.dialog("Delete runs")
def confirm_delete(runs: list[Run]) -> None:
    lines = [plain(run_label(run)) for run in runs[:MOST_NAMED]]
    lines += [f"and {len(runs) - MOST_NAMED} more"] if len(runs) > MOST_NAMED else []
    st.markdown(f"This deletes the scores and weights of {counted(len(runs), 'run')}:")
    st.markdown("\n".join(f"- {line}" for line in lines))
    if st.button("Delete for good", type="primary"):
        access.require_teacher("delete runs")
        for run in runs:
            delete_run(run)
        gone = {run.id for run in runs}
        view.put(
            runs=[name for name in view.get_list("runs") if name not in gone] or None, run=None
        )
        st.rerun()
