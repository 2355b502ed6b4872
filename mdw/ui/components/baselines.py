"""The baselines beside a run: which are fitted with it, which on request, and their scores."""

import streamlit as st

from mdw.api.planning import Plan, fold_times, plan_baselines
from mdw.api.runs import Run
from mdw.ui import access
from mdw.ui.components.progress import start_button
from mdw.ui.components.run_picker import own_runs

QUICK_SECONDS = 60  # of one worker's time, for all the folds of one baseline


def with_quick_baselines(plan: Plan) -> Plan:
    """Slow ones wait to be asked for, and so do a student's: a class shares few workers."""
    if not (plan.specs and access.is_teacher()):
        return plan
    beside = plan_baselines(plan.specs[0]).specs
    return Plan([*plan.specs, *(s for s in beside if sum(fold_times([s])) <= QUICK_SECONDS)])


def stored_baselines(runs: list[Run]) -> list[Run]:
    """Those of the first run that exist, and are not among the runs themselves."""
    if not runs or runs[0].is_earlier:  # today's folds need not be an earlier version's
        return []
    return [each for each in own_runs(plan_baselines(runs[0]).runs) if each not in runs]


def offer_baselines(run: Run) -> None:
    """Those that were not fitted with the run."""
    if run.status != "done" or run.is_earlier or not access.person().has_seed(run.settings.seed):
        return
    if not (missing := [spec for spec in plan_baselines(run).specs if not own_runs([spec.run])]):
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    names = ", ".join(spec.settings.spec.label for spec in missing)
    row.markdown(f"Would something simpler do as well? ({names})", width="content")
    if start_button(row, "Fit the baselines", Plan(missing)):
        st.rerun()
