"""The tab on a layer's learned matrices."""

import numpy as np
import streamlit as st

from mdw.figures.learned import weight_matrix
from mdw.inspection.scene import Scene
from mdw.inspection.weights import Matrix, learned_matrices
from mdw.ui import view
from mdw.ui.components.charts import chart


def matrices_of(scene: Scene, layer: int, change: bool) -> dict[str, Matrix]:
    now = learned_matrices(scene.model, scene.dataset, layer)
    if not change:
        return now
    start = learned_matrices(scene.at(0).model, scene.dataset, layer)
    return {name: m._replace(values=m.values - start[name].values) for name, m in now.items()}


def weights(scene: Scene) -> None:
    titles = {name: m.title for name, m in matrices_of(scene, scene.layer, False).items()}
    if not titles:
        st.info("This layer has no weight matrix.")
        return
    has_start = 0 in scene.epochs
    with st.container(horizontal=True, vertical_alignment="center"):
        name = view.choose(
            "Matrix",
            "matrix",
            list(titles),
            format_func=titles.get,
            width=210,
            label_visibility="collapsed",
        )
        change = has_start and view.toggle("Change since the start", "change", True)
    matrix = matrices_of(scene, scene.layer, change)[name]
    settled = [matrices_of(scene.at(None), k + 1, change).get(name) for k in range(scene.depth)]
    limit = max(float(np.quantile(np.abs(m.values), 0.99)) for m in settled if m)
    title = f"Layer {scene.layer}, {matrix.title}{': change since the start' if change else ''}"
    caption = f"Learned in fold {scene.fold}, on one scale for all layers and epochs."
    caption += "" if has_start else " This run didn't store its starting weights."
    chart(weight_matrix(matrix, title, limit or 1), "matrix", caption, grows=True)
