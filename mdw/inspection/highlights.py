"""Choosing what an export shows of the inside of a run."""

from mdw.errors import MDWError
from mdw.inspection.results import Highlights
from mdw.inspection.scene import scenes_of
from mdw.inspection.selection import usual_items
from mdw.inspection.substructures import leading_substructures, survey_of
from mdw.store.run import Run


def highlights_of(run: Run, item: int | None = None) -> Highlights:
    """Unless one is chosen, the graph is the first held out, so it is not picked for its looks."""
    first = min(int(run.split(fold).test[0]) for fold in run.finished())
    usual = usual_items(run) if run.dataset.is_network else [first]
    [scene] = scenes_of(run, usual if item is None else [item])
    timeline = scene.timeline(explained=scene.task != "link")
    try:
        return Highlights(timeline, leading_substructures(survey_of(run), scene.target.towards()))
    except MDWError:  # one network, or graphs that are too large
        return Highlights(timeline, None)
