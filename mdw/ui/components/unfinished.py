"""Offering a sweep or comparison that was left unfinished, in whichever tab it was begun."""

import streamlit as st

from mdw.api.planning import Plan, SavedRequest, unfinished
from mdw.api.runs import Run, readable
from mdw.ui import access, view
from mdw.ui.components.progress import fold_count, submit
from mdw.ui.components.run_picker import visible
from mdw.ui.components.widgets import mistakes_as_sentences, plain
from mdw.words import first_few

KINDS = {"depth": "sweep", "compare": "comparison"}  # by the page that asked
MOST_OFFERED = 2


def offer_unfinished(plan: Plan) -> None:
    """Those of this person's that the page doesn't show already, as its plan's runs."""
    asked_here = [a for a in unfinished(access.person().owner) if a.context.get("page") in KINDS]
    shown = {run.id for run in plan.runs} if asked_here else set()
    elsewhere = [(saved, visible(readable(saved.runs))) for saved in asked_here]
    elsewhere = [
        (saved, runs)
        for saved, runs in elsewhere
        if any(run.id not in shown and run.status != "done" for run in runs)
    ]
    with st.container():
        for saved, runs in elsewhere[:MOST_OFFERED]:
            offer(saved, runs)


def offer(saved: SavedRequest, runs: list[Run]) -> None:
    page, key = saved.context["page"], saved.path.stem
    models = first_few(list(dict.fromkeys(run.settings.spec.label for run in runs)), 4)
    data = first_few(list(dict.fromkeys(run.record.dataset for run in runs)), 3)
    active = any(run.active for run in runs)
    what = f"{KINDS[page]} of {models} on {data} is {'under way' if active else 'unfinished'}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(
            plain(f"Your {what}: {fold_count(runs)} are done."),
            icon=":material/history:",
        )
        resuming = not active and st.button(
            "Resume", key=f"resume-{key}", icon=":material/play_arrow:"
        )
        showing = st.button("Show", key=f"show-{key}")
        st.button("Dismiss", key=f"dismiss-{key}", on_click=saved.forget, help="The runs are kept.")
    with mistakes_as_sentences():
        if resuming:
            submit([run for run in runs if run.status != "done"])
        if resuming or showing:
            view.restore(page, saved.context["query"])
