"""The baselines beside a run: which are fitted with it, which on request, and their scores."""

import streamlit as st

from mdw.evaluation.baselines import baselines_beside
from mdw.evaluation.summary import score_so_far
from mdw.runs.estimates import fold_times
from mdw.runs.run import Run
from mdw.runs.store import Wanted
from mdw.ui import access
from mdw.ui.components.progress import start_button
from mdw.ui.components.run_picker import has_all, runs_for

QUICK_SECONDS = 60  # of one worker's time, for all the folds of one baseline


def with_quick_baselines(wanted: Wanted) -> Wanted:
    """Slow ones wait to be asked for, and so do a student's: a class shares few workers."""
    if not (wanted and access.may("train without limits")):
        return wanted
    beside = baselines_beside(*wanted[0])
    return wanted + [each for each in beside if sum(fold_times([each])) <= QUICK_SECONDS]


def stored_baselines(runs: list[Run]) -> list[Run]:
    """Those of the first run that exist, and are not among the runs themselves."""
    if not runs or runs[0].is_earlier:  # today's folds need not be an earlier version's
        return []
    stored = runs_for(baselines_beside(runs[0].dataset, runs[0].settings))
    return [each for each in stored if each.id not in {run.id for run in runs}]


def offer_baselines(run: Run) -> None:
    """Those that were not fitted with the run."""
    if run.status != "done" or run.is_earlier or not access.person().has_seed(run.settings.seed):
        return
    beside = baselines_beside(run.dataset, run.settings)
    if not (missing := [each for each in beside if not has_all([each])]):
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    names = ", ".join(settings.spec.label for _, settings in missing)
    row.markdown(f"Would something simpler do as well? ({names})", width="content")
    if start_button(row, "Fit the baselines", missing):
        st.rerun()


def say_baselines(opening: str, baselines: list[Run]) -> None:
    def words(run: Run) -> str:
        score = score_so_far(run)
        return f"{run.settings.spec.label} **{score if score and score.whole else run.status}**"

    specs = [run.settings.spec for run in baselines]
    st.markdown(
        f"{opening} {', '.join(map(words, baselines))}." if baselines else opening,
        help="\n\n".join(f"**{spec.label}**: {spec.summary}" for spec in specs) or None,
    )
