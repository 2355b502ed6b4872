"""The prediction, set against the truth, and the exact reasons for it."""

import numpy as np
import streamlit as st

from mdw.figures.inspection import probabilities
from mdw.figures.learned import contribution_bars
from mdw.inspection.scene import Scene
from mdw.tasks.metrics import plain_number
from mdw.ui import view
from mdw.ui.components.charts import chart
from mdw.ui.components.widgets import plain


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
    seen, outputs, target = scene.seen, scene.outputs, scene.target
    if not seen or outputs is None:
        st.info("Click a node to see why it gets its prediction.")
        return
    parts = seen.contributions
    by_layer = parts[:, scene.node] if scene.dataset.is_network else np.nansum(parts, axis=1)
    shown = target.leading(outputs, scene.column)[:2]
    chart(
        contribution_bars(by_layer, seen.bias, target.names, sorted(shown), target.output_name),
        "contributions",
        f"Exact, not an estimate: {target.adding_up}. A contribution is a state, times any "
        "fusion coefficient, times a learned head.",
    )
    if not scene.dataset.is_network:
        st.button(
            "Paint each node's part on the graph",
            icon=":material/brush:",
            type="tertiary",
            on_click=lambda: view.put(paint="contribution", layer=scene.depth + 1),
        )


def stored_verdict(scene: Scene) -> None:
    """Of a model that has no layers or can't be run, there is only the stored prediction."""
    assert scene.run
    st.info(plain(scene.obstacle))
    if scene.place[1] and scene.finished and not scene.edits:
        row = np.searchsorted(scene.run.split(scene.fold).test, scene.item[1] or 0)
        made = scene.run.result(scene.fold).predictions[row]
        verdict(scene, made)
        if scene.target.exclusive:
            truth = int(scene.target.values[scene.item[1]])
            figure = probabilities(made, scene.target.names, truth)
            chart(figure, "probabilities", "As stored with the run.")
