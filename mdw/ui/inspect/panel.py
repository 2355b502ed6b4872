"""The right half of the Inspect page: which tabs a run has."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from mdw.api.runs import score_sentence, short_names
from mdw.inspection.ideas import ideas_of
from mdw.inspection.scene import Scene
from mdw.ui import view
from mdw.ui.components.widgets import plain
from mdw.ui.inspect.coefficients import degree_shares, fold_agreement, heat_map
from mdw.ui.inspect.links import links
from mdw.ui.inspect.mistakes import mistakes
from mdw.ui.inspect.node import arithmetic
from mdw.ui.inspect.overview import embeddings, fusion_overview
from mdw.ui.inspect.prediction import verdict, why
from mdw.ui.inspect.substructures import substructures
from mdw.ui.inspect.weights import weights
from mdw.ui.inspect.what_if import what_if
from mdw.words import in_a_row

TABS = {
    "graph": ("This graph", ("links", "layers", "agreement", "degree", "node")),
    "why": ("Why", ("why", "what-if")),
    "model": ("The whole model", ("learned", "mistakes", "dataset", "fusion")),
    "weights": ("Weights", ("weights",)),
}
Parts = dict[str, tuple[str, bool, Callable[[], None]]]  # a title, does it apply, what shows it


def follow_link() -> None:
    """A link may name a part as its tab, as those do that were made when each had its own."""
    part = view.get("tab")
    if part == "dataset" and view.recall("overview") in ("groups", "epochs"):
        part = "fusion"
    if view.get("paint") == "degree" and part in ("", "layers"):
        part = "degree"
        view.put(paint=None)
    for tab, (_, parts) in TABS.items():
        if part in parts and part != tab:
            view.put(tab=tab, part=part)


def verdicts(scene: Scene, pinned: Scene | None) -> None:
    """The page's first line. Without one item's prediction, it is the run's score."""
    scenes = [scene, pinned] if pinned else [scene]
    runs = [each.run for each in scenes if each.run]
    for place, each, run, name in zip(st.columns(len(runs)), scenes, runs, short_names(runs)):
        if each.predictions is None:
            place.markdown(f"**{plain(name)}.** {plain(score_sentence(run))}")
            continue
        name = name if pinned else ""
        if off := [idea for idea in each.off if idea in ideas_of(run)]:
            name = f"{name}, without" if name else "Without"
            name += f" {in_a_row(off)}"
        with place:
            verdict(each, name=name)


def panel(scene: Scene, pinned: Scene | None, nodes: np.ndarray) -> None:
    tabs(scene, pinned, nodes)
    if not scene.depth:
        st.info(
            "This is a whole model from your own code, so MDW can't show its layers, "
            "contributions or weights. A layer of your own gets all of those."
        )


def tabs(scene: Scene, pinned: Scene | None, nodes: np.ndarray) -> None:
    assert scene.seen
    inside, graphs, judged = scene.depth > 0, scene.task == "graph", scene.task != "link"
    fused, weighted = judged and scene.seen.fusion is not None, scene.weights is not None
    each: Parts = {
        "links": ("Missing links", not judged, lambda: links(scene)),
        "layers": ("Layers", inside, lambda: heat_map(scene, pinned)),
        "agreement": ("Do folds agree?", fused, lambda: fold_agreement(scene)),
        "degree": ("Degree weights", weighted, lambda: degree_shares(scene, nodes)),
        "node": ("One node", inside, lambda: arithmetic(scene)),
        "why": ("Why", judged, lambda: why(scene)),
        "what-if": ("What if", graphs, lambda: what_if(scene, pinned, nodes)),
        "learned": ("What it learned", graphs, lambda: substructures(scene)),
        "mistakes": ("Mistakes", judged, lambda: mistakes(scene, pinned)),
        "dataset": ("Embedding", inside, lambda: embeddings(scene)),
        "fusion": ("Fusion", fused, lambda: fusion_overview(scene)),
        "weights": ("Weights", inside, lambda: weights(scene)),
    }
    shows = {
        tab: partial(view.one_of, "part", parts)
        for tab, (_, keys) in TABS.items()
        if (parts := {key: (each[key][0], each[key][2]) for key in keys if each[key][1]})
    }
    view.tabs("tab", shows, {tab: title for tab, (title, _) in TABS.items()})
