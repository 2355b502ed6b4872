"""The runs that this person may see, and choosing one of them."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import streamlit as st

from mdw.api.planning import Plan
from mdw.api.runs import Run, describe, list_runs, load_run, readable
from mdw.classroom.rules import NotShared
from mdw.errors import MDWError
from mdw.prediction.best_run import best_run
from mdw.ui import access, view
from mdw.ui.components.widgets import plain
from mdw.ui.data import card_named, chosen_source, identity_of, source_of

MAX_OVERLAID = 12
MAX_OFFERED = 200  # every option goes to the browser with every click
SHALLOW = 6  # layers, which fit side by side
NO_RUN = "none"


def visible(runs: list[Run]) -> list[Run]:
    return access.person().runs_to_see(runs, card_named)


def all_runs() -> list[Run]:
    return visible(readable(list_runs()))


def own_runs(runs: list[Run]) -> list[Run]:
    """Those that exist. For a student, another person's run with the same seed doesn't count."""
    person = access.person()
    return [run for run in readable(runs) if not person.could_mistake(run)]


def has_all(plan: Plan) -> bool:
    return bool(runs := plan.runs) and own_runs(runs) == runs


def open_run(name: str) -> Run:
    """The run that a link names, if this person may see it."""
    if access.is_teacher():
        run = load_run(name)
        assert run.record  # reading it raises if it is damaged
        return run
    with suppress(MDWError):
        if found := visible([load_run(name)]):
            return found[0]
    raise NotShared(f"Run {name[:12]}")


def open_runs(ids: list[str]) -> list[Run]:
    """Each that can't be opened gets a sentence."""
    runs = []
    for name in list(dict.fromkeys(ids))[:MAX_OVERLAID]:
        try:
            runs.append(open_run(name))
        except MDWError as error:
            st.warning(plain(error), icon=":material/link_off:")
    return runs


def runs_on(source: str, runs: list[Run]) -> list[Run]:
    """On exactly this dataset. Equal graphs under other names are another."""
    if identity := identity_of(source):
        return [run for run in runs if run.record.identity == identity]
    return [run for run in runs if run.record.source == source]  # the dataset has gone


@lru_cache(maxsize=50_000)
def label_at(folder: Path, created: float) -> str:
    run = Run(folder)
    return f"{run.record.dataset} · {describe(run)} · {run.id[:6]}"


def run_label(run: Run) -> str:
    with suppress(MDWError):
        return label_at(run.folder, run.record.created)
    return f"A damaged run · {run.id[:6]}"


def most_telling(runs: list[Run]) -> Run:
    """By preference one's own, MDW-GCN, and at least a neural network, even if still training."""
    person = access.person()
    # A student's own may be far down the list, but have their seed.
    candidates = sorted(runs, key=lambda run: not person.has_seed(run.settings.seed))
    return max(
        candidates[:MAX_OFFERED],
        key=lambda run: (
            person.asked_for(run),
            run.status == "done" or run.active,
            run.settings.model == "mdw-gcn",
            bool(run.settings.spec.layer),
            run.status == "done",
            run.settings.layers <= SHALLOW,  # or a sweep would leave its deepest run on Inspect
        ),
    )


def follow(run: Run) -> None:
    """Bring the other pages to this run's data and task."""
    if (source := source_of(run)) and not runs_on(chosen_source(), [run]):
        view.pin(dataset=source)
        view.put(datasets=None, runs=None)
    if run.settings.task not in ("graph", view.recall("task")):
        view.remember(task=run.settings.task)
        view.put(runs=None)


def suggest(run: Run) -> None:
    """Have Inspect and Predict open on this run, unless one on the same data is selected."""
    with suppress(MDWError):
        if open_run(view.recall("run")).record.identity == run.record.identity:
            return
    view.remember(run=run.id, suggested=run.id)


def settle_run(runs: list[Run]) -> None:
    """Select the linked run if it is among `runs`, else one on the chosen dataset."""
    if (best := view.recall("best")) and best == view.get("run"):
        view.pin(run=view.recall("suggested"))  # the best may be a forest, with no layers to see
    view.put(best=None)
    linked = view.get("run")
    if linked == NO_RUN or any(run.id == linked for run in runs):
        return
    opened = [run.id for run in open_runs([linked] if linked else [])]
    if linked and not opened:
        return  # it has had its sentence, and no other run stands in for it
    found = [run for run in runs if run.id in opened] or own_runs(runs_on(chosen_source(), runs))
    if found:
        view.pin(run=(chosen := most_telling(found).id))
        view.remember(suggested="" if opened else chosen)
    else:
        view.put(run=None)


def settle_best_run(runs: list[Run]) -> None:
    """As `settle_run`. But a run that nobody chose gives way to the best on the same folds."""
    if any(run.id == view.get("run") == view.recall("best") for run in runs):
        return  # it stays, even if a better one finishes meanwhile
    settle_run(runs)
    for run in runs:
        if run.id == view.get("run") == view.recall("suggested"):
            view.remember(best=best_run(run, own_runs(runs)).id)
            view.pin(run=view.recall("best"))
            return


def choose_run(name: str) -> None:
    """By the user's own wish, so that no page puts another in its place."""
    view.put(run=name, suggested=None, best=None)


def on_offer(runs: list[Run], identity: str | None, *chosen: str) -> list[Run]:
    """The chosen ones, the newest on this dataset and the newest of all, in their order."""
    here = [run.id for run in runs if run.record.identity == identity]
    kept = {*chosen, *here[: MAX_OFFERED // 2], *(run.id for run in runs[: MAX_OFFERED // 2])}
    return [run for run in runs if run.id in kept]


def run_picker(runs: list[Run], without: str) -> Run | None:
    linked = view.get("run")
    current = next((run for run in runs if run.id == linked), None)
    shown = current.record.identity if current else identity_of(chosen_source())
    by_id = {run.id: run for run in on_offer(runs, shown, linked)}

    def label(name: str) -> str:
        return run_label(by_id[name]) if name in by_id else without

    def changed(name: str) -> None:
        choose_run(name)
        if name not in by_id:
            return
        if by_id[name].record.identity != shown:
            view.put(graph=None, node=None, edits=None)  # another dataset's graph 7 is another

    view.accept("run")  # a link to a run that can't be opened has had its sentence
    name = view.choose(
        "Run",
        "run",
        [*by_id, NO_RUN],
        NO_RUN,
        format_func=label,
        then=changed,
        width=330,
        help="The newest runs, on any dataset. Older ones open from the list on the Train page.",
    )
    if run := by_id.get(name):
        follow(run)
    return run
