"""The right half of the Inspect page: which tabs a run has."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from mdw.api.runs import short_names
from mdw.inspection.scene import Scene
from mdw.ui import view
from mdw.ui.inspect.coefficients import heat_map
from mdw.ui.inspect.mistakes import mistakes
from mdw.ui.inspect.motifs import learned
from mdw.ui.inspect.node import arithmetic
from mdw.ui.inspect.overview import over_dataset
from mdw.ui.inspect.prediction import verdict, why
from mdw.ui.inspect.weights import weights
from mdw.ui.inspect.what_if import what_if


def panel(scene: Scene, pinned: Scene | None, nodes: np.ndarray) -> None:
    scenes = [scene, pinned] if pinned else [scene]
    with st.container(gap=None):
        for each, name in zip(scenes, short_names([each.run for each in scenes if each.run])):
            verdict(each, name=name if pinned else "")
        tabs(scene, pinned, nodes)
    if not scene.depth:
        st.info(
            "This is a whole model from your own code, so MDW can't show its layers, "
            "contributions, weights or what it learned. A layer of your own gets all of those."
        )


def tabs(scene: Scene, pinned: Scene | None, nodes: np.ndarray) -> None:
    inside, graphs, judged = scene.depth > 0, scene.task == "graph", scene.task != "link"
    each: dict[str, tuple[str, bool, Callable[[], None]]] = {
        "layers": ("Layers", inside, lambda: heat_map(scene)),
        "node": ("Node", inside, lambda: arithmetic(scene)),
        "why": ("Why", inside and judged, lambda: why(scene)),
        "learned": ("What it learned", inside and graphs, lambda: learned(scene)),
        "what-if": ("What if", graphs, lambda: what_if(scene, pinned, nodes)),
        "mistakes": ("Mistakes", judged, lambda: mistakes(scene, pinned)),
        "weights": ("Weights", inside, lambda: weights(scene)),
        "dataset": ("Dataset", inside, lambda: over_dataset(scene)),
    }
    shows = {key: show for key, (_, applies, show) in each.items() if applies}
    view.tabs("tab", shows, {key: title for key, (title, _, _) in each.items()})
