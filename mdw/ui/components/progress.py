"""Starting runs, and watching them train."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdw.api.planning import Plan, RunSpec, fold_times, plan_training
from mdw.api.runs import Run
from mdw.classroom.rules import code_of
from mdw.config.models import MAIN_MODELS
from mdw.datasets.dataset import Dataset
from mdw.ui import access, view
from mdw.ui.components.run_picker import has_all, own_runs
from mdw.ui.components.settings import chosen_device
from mdw.ui.components.widgets import mistakes_as_sentences, plain, refreshed
from mdw.ui.models import refuse_missing
from mdw.ui.workers import load_pyg, scheduler
from mdw.words import spoken

LONGEST_BAR_PAUSE = 3  # seconds


def check_request(specs: Sequence[RunSpec]) -> None:
    person, folds = access.person(), fold_times(specs)
    queued = scheduler().waiting(person.owner)
    person.check_request([spec.settings for spec in specs], queued + len(folds), sum(folds))


def start(plan: Plan) -> list[str]:
    check_request(plan.specs)
    refuse_missing([code for spec in plan.specs for code in code_of(spec.settings)])
    context = {"page": view.state().page, "query": view.query()}
    return [job.run.id for job in scheduler().start(plan, access.person().owner, context).jobs]


def start_button(row: DeltaGenerator, label: str, plan: Plan) -> list[str]:
    """A button in `row` that says how long its work will take. Pressed, it gives the runs' ids.

    A press that is refused gets its sentence below the row.
    """
    pressed = row.button(
        label, type="primary", icon=":material/play_arrow:", disabled=not plan.specs
    )
    note = row.container(height=38, width="content", border=False, vertical_alignment="center")
    view.refuse_bad_numbers()
    if any(spec.settings.spec.own for spec in plan.specs):
        load_pyg()  # making the run reads the layer's signature
    said, ids = outlook(plan), []
    if pressed:
        with mistakes_as_sentences():
            ids = start(plan)
            said = outlook(plan)
    note.caption(said, width="content")
    return ids


def outlook(plan: Plan) -> str:
    if seconds := scheduler().estimate(plan, access.person().owner):
        return f"About {spoken(seconds)}"
    if any(map(scheduler().has, own_runs(plan.runs))):
        return "Under way"
    return "Already stored" if has_all(plan) else "Ready at once" if plan.specs else ""


def submit(runs: list[Run]) -> None:
    """Train the missing folds of stored runs."""
    person = access.person()
    if not person.is_teacher:
        check_request([RunSpec(run.dataset, run.settings) for run in runs])
    scheduler().resume(runs, chosen_device(), person.owner)


def resume(runs: list[Run]) -> None:
    with mistakes_as_sentences():
        submit(runs)
        st.rerun()


def refresh_seconds() -> float:
    """Every refresh costs the server, so the more people are waiting, the rarer they get."""
    return 0.5 * max(1, len(scheduler().owners()))


def watch(
    runs: list[Run], show: Callable[[], None], each_fold: bool = False, bar: bool = True
) -> None:
    """Show `show()`, refreshed under a progress bar for as long as any of the runs trains.

    With `each_fold`, the whole page is refreshed whenever a fold finishes.
    """
    live = any(run.active for run in runs)
    pause = refresh_seconds()
    folds = finished_folds(runs) if each_fold else 0

    def status() -> None:
        with mistakes_as_sentences():
            active = [run for run in runs if run.active]
            if live != bool(active):
                st.rerun()
            if bar and live:
                progress_bar(runs, active)
            elif bar:
                offer_resume(runs)

    def panel() -> None:
        with mistakes_as_sentences():
            if live and not 0.5 < refresh_seconds() / pause < 2:
                st.rerun()  # only a run of the whole page can set a new pace
            if each_fold and folds != finished_folds(runs):
                st.rerun()
            show()

    # The bar costs a tenth of the charts, and in a crowd it is what notices the end in time.
    refreshed(status, min(max(0.5, pause / 10), LONGEST_BAR_PAUSE) if live else None)
    refreshed(panel, pause if live else None)


def finished_folds(runs: list[Run]) -> int:
    return sum(len(run.summary.scores) for run in runs)


def fold_count(runs: list[Run]) -> str:
    return f"{finished_folds(runs)} of {sum(run.settings.folds for run in runs)} folds"


def progress_bar(runs: list[Run], active: list[Run]) -> None:
    counted = [run for run in runs if run in active or run.status == "done"]
    person = access.person()
    share, left = scheduler().progress(counted, person.owner)
    text = f"Training: {fold_count(counted)} done, about {spoken(left)} left."
    if (people := len(scheduler().owners())) > 1 and (place := scheduler().place(person.owner)):
        text += f" {people} people take turns; you are number {place} in the queue."
    text = f"{text} {scheduler().waiting_note()}".strip()
    own = [run for run in active if person.may_cancel(scheduler().owners(run))]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(share, text)
        if own and st.button(
            "Cancel",
            key=f"cancel-{runs[-1].id}-{len(runs)}",
            icon=":material/stop:",
            help="Finished folds are kept.",
        ):
            for run in own:
                run.cancel()
            st.rerun()


def offer_resume(runs: list[Run]) -> None:
    if not (unfinished := [run for run in runs if run.status != "done"]):
        return
    problems = dict.fromkeys(run.problem for run in unfinished if run.problem)
    reason = plain(" ".join(list(problems)[:3])) or f"Training was {unfinished[0].status}."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(f"{reason} {fold_count(runs)} are finished.", icon=":material/pause:")
        pressed = all(map(access.person().may_resume, unfinished)) and st.button(
            "Resume",
            key=f"resume-{runs[-1].id}-{len(runs)}",
            icon=":material/play_arrow:",
            help="Train the missing folds.",
        )
    if pressed:
        resume(unfinished)


def offer_first_run(dataset: Dataset) -> None:
    """For a page that needs a trained model and has none."""
    row = st.container(horizontal=True, vertical_alignment="center")
    if ids := start_button(row, "Train MDW-GCN", usual_plan(dataset, ["mdw-gcn"])):
        view.put(run=ids[0])
        st.rerun()


def usual_plan(dataset: Dataset, models: Sequence[str] = MAIN_MODELS) -> Plan:
    return plan_training(dataset, models, seed=access.person().seed)
