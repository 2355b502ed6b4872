"""Starting runs, and watching them train."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdw.classroom.rules import code_of
from mdw.config.models import MAIN_MODELS
from mdw.config.settings import make_settings
from mdw.datasets.dataset import Dataset
from mdw.runs.estimates import fold_times
from mdw.runs.run import Run
from mdw.runs.store import Wanted
from mdw.tasks.defaults import starting_values
from mdw.ui import access, view
from mdw.ui.components.run_picker import has_all, runs_for
from mdw.ui.components.settings import chosen_device
from mdw.ui.components.widgets import mistakes_as_sentences, plain, refreshed
from mdw.ui.models import load_pyg, refuse_missing
from mdw.ui.workers import scheduler
from mdw.words import spoken


def check_request(wanted: Wanted) -> None:
    person, folds = access.person(), fold_times(wanted)
    queued = scheduler().waiting(person.owner)
    person.check_request([settings for _, settings in wanted], queued + len(folds), sum(folds))


def start(wanted: Wanted, device: str = "auto") -> list[str]:
    check_request(wanted)
    refuse_missing([code for _, settings in wanted for code in code_of(settings)])
    context = {"page": view.state().page, "query": view.query()}
    request = scheduler().start(wanted, device, access.person().owner, context)
    return [job.run.id for job in request.jobs]


def start_button(
    row: DeltaGenerator, label: str, wanted: Wanted, device: str = "auto"
) -> list[str]:
    """A button in `row` that says how long its work will take. Pressed, it gives the runs' ids.

    Settings that can't be trained raise. A press that is refused gets its sentence below the row.
    """
    pressed = row.button(label, type="primary", icon=":material/play_arrow:", disabled=not wanted)
    note = row.container(height=38, width="content", border=False, vertical_alignment="center")
    view.refuse_bad_numbers()
    if any(settings.spec.own for _, settings in wanted):
        load_pyg()  # making the run reads the layer's signature
    said, ids = outlook(wanted), []
    if pressed:
        with mistakes_as_sentences():
            ids = start(wanted, device)
            said = outlook(wanted)
    note.caption(said, width="content")
    return ids


def outlook(wanted: Wanted) -> str:
    if seconds := scheduler().estimate(wanted, access.person().owner):
        return f"About {spoken(seconds)}"
    if any(map(scheduler().has, runs_for(wanted))):
        return "Under way"
    return "Already stored" if has_all(wanted) else "Ready at once" if wanted else ""


def submit(runs: list[Run]) -> None:
    """Train the missing folds of stored runs."""
    person = access.person()
    if not person.may("train without limits"):
        check_request([(run.dataset, run.settings) for run in runs])
    scheduler().submit(runs, chosen_device(), person.owner)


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

    def panel() -> None:
        with mistakes_as_sentences():
            active = [run for run in runs if run.active]
            if live and not 0.5 < refresh_seconds() / pause < 2:
                st.rerun()  # only a run of the whole page can set a new pace
            if live != bool(active) or (each_fold and folds != finished_folds(runs)):
                st.rerun()
            with st.container():
                if bar and live:
                    progress_bar(runs, active)
                elif bar:
                    offer_resume(runs)
            show()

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
    settings = make_settings(**starting_values(dataset), seed=access.own_seed())
    if ids := start_button(row, "Train MDW-GCN", [(dataset, settings)]):
        view.put(run=ids[0])
        st.rerun()


def main_models(dataset: Dataset) -> Wanted:
    shared = starting_values(dataset) | {"seed": access.own_seed()}
    return [(dataset, make_settings(model=model, **shared)) for model in MAIN_MODELS]
