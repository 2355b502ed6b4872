"""Choosing what an export shows of the inside of a run."""

from mdw.inspection.motifs import decisive_motifs
from mdw.inspection.results import Highlights
from mdw.inspection.scene import scenes_of
from mdw.inspection.selection import usual_items
from mdw.store.run import Run

MOTIF_LAYERS = (1, 2)  # larger neighbourhoods can't be read in print


def highlights_of(run: Run, item: int | None = None) -> Highlights:
    """Unless one is chosen, the graph is the first held out, so it is not picked for its looks."""
    first = min(int(run.split(fold).test[0]) for fold in run.finished())
    usual = usual_items(run) if run.dataset.is_network else [first]
    [scene] = scenes_of(run, usual if item is None else [item])
    timeline = scene.timeline()
    layers = MOTIF_LAYERS[: scene.depth] if scene.task == "graph" else ()
    motifs = {layer: decisive_motifs(run, layer, scene.target.towards()) for layer in layers}
    return Highlights(timeline, motifs, scene.model.encoding)
