"""The prediction, set against the truth, and the reasons for it."""

from functools import partial

import numpy as np
import streamlit as st

from mdw.errors import MDWError
from mdw.figures.drawing import node_labels
from mdw.figures.importance import importance_bars, side
from mdw.figures.inspection import probabilities
from mdw.figures.learned import contribution_bars
from mdw.inspection.results import Importance, adding_up
from mdw.inspection.scene import Scene
from mdw.tasks.metrics import plain_number
from mdw.tasks.splits import TRAIN
from mdw.tasks.targets import Contrast
from mdw.ui import view
from mdw.ui.components.charts import chart
from mdw.ui.components.widgets import plain
from mdw.ui.inspect.substructures import substructures
from mdw.words import in_a_row

NAMED = 5  # nodes in the sentence
METHOD = (
    "A node's importance is its Shapley value: what it adds to the output, on average, when the "
    "nodes arrive in a random order. It shows what the models rely on, not a cause."
)
BY_LAYER = "Where the read-out collects the signal, which may be far from where it came from."


def verdict(scene: Scene, made: np.ndarray | None = None, name: str = "") -> None:
    made = scene.predictions if made is None else made
    if made is None or (item := scene.item[1]) is None:
        return
    target = scene.target
    guess = (
        f"{plain(name) + ':' if name else 'Predicted'} **{plain(target.say(made, scene.column))}**"
    )
    if scene.edits or (truth := target.say_truth(item, scene.column)) is None:
        badge = "edited" if scene.edits else "no value" if target.questions else "no class"
        st.markdown(f":gray-badge[{badge}] {guess}; the truth is unknown.")
        return
    row = target.judge(np.array([item]), made[None], scene.column).iloc[0]
    mark = ":green-badge[right]" if row.truth == row.predicted else ":red-badge[wrong]"
    mark = f":gray-badge[off by {plain_number(row.error)}]" if target.numeric else mark
    fold = (
        f":gray[Held out in fold {scene.fold}.]" if scene.place[1] else ":orange[Not a test item.]"
    )
    st.markdown(f"{mark} {guess}; the truth is **{plain(truth)}**. {fold}")


def why(scene: Scene) -> None:
    if scene.item[1] is None:
        st.info("Click a node to see why it gets its prediction.")
        return
    with st.container(gap="xxsmall"):
        above = st.container(gap="xxsmall")
        layers = scene.depth and view.toggle("Contributions by layer", "by-layer", help=BY_LAYER)
    with above:
        if layers:
            return by_layer(scene)
        try:
            by_node(scene, scene.at(None).importance)
        except MDWError as error:
            st.info(plain(str(error)))


def by_node(scene: Scene, found: Importance) -> None:
    contrast = scene.contrast
    st.markdown(deciding(scene, found.towards(contrast)[0], contrast))
    if np.nan_to_num(found.towards(contrast)[0]).any():
        chart(importance_bars(found, contrast, scene.graph), "importance", grows=True)
    as_trained = " These are the models as trained." if scene.off or scene.epoch is not None else ""
    st.caption(plain(f"{adding_up(found, contrast)}{trained_on(scene)}{as_trained}"), help=METHOD)


def deciding(scene: Scene, values: np.ndarray, contrast: Contrast) -> str:
    """The few nodes that push hardest in the direction of the strongest."""
    values = np.nan_to_num(values)
    if not (strongest := values[np.abs(values).argmax()]):
        return "No node moves this prediction."
    order = np.argsort(-values / strongest, kind="stable")[:NAMED]
    nodes = [node for node in order if values[node] / strongest >= 1 / 2]
    labels = node_labels(scene.graph)
    names = [f"node {label}" if label.isdecimal() else label for label in np.take(labels, nodes)]
    said = in_a_row(names)
    return (
        f"**{plain(said[0].upper() + said[1:])}** {'push' if nodes[1:] else 'pushes'} most, by "
        f"{plain_number(abs(values[nodes].sum()))} towards **{plain(side(contrast, strongest))}**."
    )


def trained_on(scene: Scene) -> str:
    """The verdict is of one fold, which held the item out. The importance is of them all."""
    (kind, item), run = scene.item, scene.run
    assert run
    count = int((run.roles[list(run.finished()), item] == TRAIN).sum())
    if len(run.finished()) == 1:
        return f" This {kind} was in the training data." if count else ""
    return f" This {kind} was in the training data of {count} of them." if count else ""


def by_layer(scene: Scene) -> None:
    seen, outputs, target = scene.seen, scene.outputs, scene.target
    assert seen
    assert outputs is not None
    parts = seen.contributions
    layers = parts[:, scene.node] if scene.dataset.is_network else np.nansum(parts, axis=1)
    shown = target.leading(outputs, scene.column)[:2]
    chart(
        contribution_bars(layers, seen.bias, target.names, sorted(shown), target.output_name),
        "contributions",
        f"Exact for fold {scene.fold}: {target.adding_up}. A contribution is a state, times any "
        "fusion coefficient, times a learned head.",
        grows=True,
    )


def stored_panel(scene: Scene) -> None:
    """A classical model has no layers, but it has importance."""
    assert scene.run
    if scene.run.settings.spec.layer or scene.task != "graph" or not scene.finished:
        return stored_prediction(scene)
    titles = {"graph": "This graph", "why": "Why", "model": "The whole model"}
    shows = dict(zip(titles, (stored_prediction, why, substructures)))
    view.put(part=None)
    view.tabs("tab", {tab: partial(show, scene) for tab, show in shows.items()}, titles)


def stored_output(scene: Scene) -> np.ndarray | None:
    """What a model predicted in its test, for one that has no layers or can't be run."""
    if not (scene.run and scene.place[1] and scene.finished) or scene.edits:
        return None
    row = np.searchsorted(scene.run.split(scene.fold).test, scene.item[1] or 0)
    return scene.run.fold_predictions(scene.fold)[row]


def stored_prediction(scene: Scene) -> None:
    st.info(plain(scene.obstacle))
    if (made := stored_output(scene)) is not None and scene.target.exclusive:
        truth = int(scene.target.values[scene.item[1]])
        figure = probabilities(made, scene.target.names, truth)
        chart(figure, "probabilities", "As stored with the run.")
