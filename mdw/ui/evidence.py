"""Where Home's depth chart and verdicts come from: runs, the stored results or a quick look."""

from concurrent.futures import Future
from typing import Any

import streamlit as st

from mdw.api.evidence import evidence_of, plan_evidence
from mdw.api.planning import Plan
from mdw.api.runs import Run
from mdw.datasets.dataset import Dataset
from mdw.figures.playground import evidence_views
from mdw.teaching.playground.evidence import USUAL_DEPTH, Evidence, stored, stored_key
from mdw.teaching.playground.quick_look import no_evidence, quick_evidence
from mdw.teaching.playground.sample import sample_of, settings_for
from mdw.ui import access
from mdw.ui.components.progress import offer_resume, outlook
from mdw.ui.components.run_picker import has_all
from mdw.ui.workers import recorder


def plan_for(dataset: Dataset) -> Plan:
    """It is more than a student may queue, so a student's page doesn't even plan it."""
    return plan_evidence(dataset) if access.is_teacher() else Plan([])


def started(plan: Plan) -> list[Run]:
    """The plan's runs, if they are training or all done. If one has failed, this says why."""
    runs = plan.runs if has_all(plan) else []
    if any(run.active for run in runs) or all(run.status == "done" for run in runs):
        return runs
    if any(run.problem for run in runs):
        offer_resume(runs)
    return []


def evidence(dataset: Dataset, plan: Plan, runs: list[Run]) -> dict[str, Any]:
    if runs:
        return evidence_views(evidence_of(runs), dataset)
    found = stored().datasets.get(stored_key(dataset)) or quick_look(dataset)
    verb = "Redo" if found.source == "stored" else "Test fully"
    took = outlook(plan).removeprefix("About ").lower() if plan.specs else ""
    return evidence_views(found, dataset) | ({"offer": f"{verb} ({took})"} if took else {})


def quick_look(dataset: Dataset) -> Evidence:
    usual = settings_for(dataset, USUAL_DEPTH, 1, fusion=True)
    if (sample := sample_of(dataset)) is None:
        return no_evidence(dataset, usual)
    points, pending = recorder().quick_look(sample, usual)
    if pending:
        rerun_for_more(pending)
    return quick_evidence(sample, usual, points, done=not pending)


@st.fragment(run_every=1)
def rerun_for_more(future: Future) -> None:
    if future.done():
        st.rerun()
