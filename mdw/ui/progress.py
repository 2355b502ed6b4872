"""Starting runs, and watching them train."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from mdw.analysis.timing import estimate, fold_times, progress
from mdw.errors import MDWError
from mdw.runs.run import Run
from mdw.runs.store import Wanted
from mdw.ui import access, view
from mdw.ui.server import scheduler
from mdw.ui.widgets import mistakes_as_sentences, plain
from mdw.words import spoken


def check_caps(wanted: Wanted) -> None:
    if not access.is_teacher():
        folds = fold_times(wanted)
        queued = scheduler().waiting(str(access.seat()))
        access.check_caps([settings for _, settings in wanted], queued + len(folds), sum(folds))


def start(wanted: Wanted, device: str = "auto") -> list[str]:
    check_caps(wanted)
    return [job.run.id for job in scheduler().start(wanted, device, str(access.seat())).jobs]


def start_button(
    label: str, wanted: Wanted, device: str = "auto"
) -> Callable[[], list[str] | None]:
    """A button that says how long its work will take. Call the result where an error has room.

    That gives the ids of the runs, if the button was pressed.
    """
    pressed = st.button(label, type="primary", icon=":material/play_arrow:", disabled=not wanted)
    note = st.container(height=38, width="content", border=False, vertical_alignment="center")

    def act() -> list[str] | None:
        with mistakes_as_sentences():
            seconds = estimate(wanted, scheduler().pool)
            if wanted:
                note.caption(
                    f"About {spoken(seconds)}" if seconds else "Already stored", width="content"
                )
            return start(wanted, device) if pressed else None
        return None

    return act


def readable(runs: list[Run]) -> list[Run]:
    """The runs that exist and can be opened."""
    found = []
    for run in runs:
        with suppress(MDWError):
            found += [run] if run.record else []
    return found


def resume(runs: list[Run]) -> None:
    with mistakes_as_sentences():
        check_caps([] if access.is_teacher() else [(run.dataset, run.settings) for run in runs])
        device = view.get("device", "auto") if access.is_teacher() else "auto"
        scheduler().submit(runs, device, str(access.seat()))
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
    live, pause = any(run.active for run in runs), refresh_seconds()
    folds = sum(len(run.finished()) for run in runs) if each_fold else 0

    @st.fragment(run_every=pause if live else None)
    def panel() -> None:
        with mistakes_as_sentences():
            active = [run for run in runs if run.active]
            if live and not 0.5 < refresh_seconds() / pause < 2:
                st.rerun()  # only a run of the whole page can set a new pace
            if live != bool(active) or (
                each_fold and folds != sum(len(r.finished()) for r in runs)
            ):
                st.rerun()
            with st.container():
                if bar:
                    progress_bar(runs, active) if live else offer_resume(runs)
            show()

    panel()


def progress_bar(runs: list[Run], active: list[Run]) -> None:
    counted = [run for run in runs if run in active or run.status == "done"]
    share, left = progress(counted, scheduler().pool)
    done, folds = sum(len(r.finished()) for r in counted), sum(r.settings.folds for r in counted)
    text = f"Training: {done} of {folds} folds done, about {spoken(left)} left"
    if (people := len(scheduler().owners())) > 1:
        place = scheduler().place(str(access.seat()))
        text = f"Training: {done} of {folds} folds done, about {spoken(left * people)} left"
        text += (
            f". {people} people take turns; you are number {place} in the queue." if place else ""
        )
    own = [
        run
        for run in active
        if access.is_teacher() or scheduler().owners(run) == {str(access.seat())}
    ]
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
    done, folds = sum(len(r.finished()) for r in runs), sum(r.settings.folds for r in runs)
    reason = plain(" ".join(list(problems)[:3])) or f"Training was {unfinished[0].status}."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(f"{reason} {done} of {folds} folds are finished.", icon=":material/pause:")
        pressed = all(map(access.may_resume, unfinished)) and st.button(
            "Resume",
            key=f"resume-{runs[-1].id}-{len(runs)}",
            icon=":material/play_arrow:",
            help="Train the missing folds.",
        )
    if pressed:
        resume(unfinished)
