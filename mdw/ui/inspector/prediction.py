"""The prediction, set against the truth."""

import numpy as np
import streamlit as st

from mdw.figures.inspection import probabilities
from mdw.ui.inspector.scene import Scene
from mdw.ui.widgets import chart, plain


def verdict(scene: Scene, chances: np.ndarray | None = None) -> None:
    chances = scene.seen.probabilities if scene.seen else chances
    assert chances is not None
    names, truth, predicted = (
        scene.dataset.shown_classes,
        int(scene.graph.targets[0]),
        int(chances.argmax()),
    )
    mark = (
        ":green-badge[:material/check: right]"
        if predicted == truth
        else ":red-badge[:material/close: wrong]"
    )
    fold = (
        f":gray[Held out in fold {scene.fold}.]"
        if scene.held_out
        else ":orange[Not held out: training has seen it.]"
    )
    st.markdown(
        f"{mark} Predicted **{plain(names[predicted])}** "
        f"({chances[predicted]:.0%}); "
        f"the truth is **{plain(names[truth])}**. {fold}"
    )


def prediction(scene: Scene) -> None:
    assert scene.seen
    figure = probabilities(
        scene.seen.probabilities, scene.dataset.shown_classes, int(scene.graph.targets[0])
    )
    chart(figure, "probabilities", "The softmax of the logits. Networks tend to be overconfident.")


def stored_verdict(scene: Scene) -> None:
    """For a model that is not a network, all there is to show is its stored prediction."""
    assert scene.run
    spec = scene.run.settings.spec
    st.info(f"{spec.label} is not a network, so it has no layers or coefficients. {spec.summary}")
    if scene.held_out and scene.fold in scene.run.finished():
        row = np.searchsorted(scene.run.split(scene.fold).test, scene.index)
        chances = scene.run.result(scene.fold).probabilities[row]
        verdict(scene, chances)
        chart(
            probabilities(chances, scene.dataset.shown_classes, int(scene.graph.targets[0])),
            "probabilities",
            "As stored with the run.",
        )
