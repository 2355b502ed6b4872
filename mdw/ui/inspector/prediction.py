"""The prediction, set against the truth."""

import streamlit as st

from mdw.figures.inspection import probabilities
from mdw.ui.inspector.scene import Scene
from mdw.ui.widgets import chart, plain


def verdict(scene: Scene) -> None:
    assert scene.seen
    names, truth = scene.dataset.shown_classes, int(scene.graph.targets[0])
    predicted = int(scene.seen.logits.argmax())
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
        f"({scene.seen.probabilities[predicted]:.0%}); "
        f"the truth is **{plain(names[truth])}**. {fold}"
    )


def prediction(scene: Scene) -> None:
    assert scene.seen
    figure = probabilities(
        scene.seen.probabilities, scene.dataset.shown_classes, int(scene.graph.targets[0])
    )
    chart(figure, "probabilities", "The softmax of the logits. Networks tend to be overconfident.")
