"""The tab on one node: its neighbours' messages, and the equations with its numbers in them."""

import numpy as np
import pandas as pd
import streamlit as st

from mdw.figures.drawing import node_labels
from mdw.figures.screen import Shown
from mdw.inspection.arithmetic import Update, node_update
from mdw.inspection.formulas import fusion_tex, update_tex
from mdw.inspection.scene import Scene
from mdw.inspection.shares import weighted_degrees
from mdw.ui.components.on_screen import offer


def arithmetic(scene: Scene) -> None:
    assert scene.seen
    if (node := scene.node) is None:
        st.info("Click a node in the drawing to see how its new state is made.")
        return
    graph, kept, model = scene.edited.loaded, scene.edited.kept, scene.model
    seen = model.trace(graph) if scene.edits else scene.seen
    place = int(np.searchsorted(kept, node))
    update = node_update(model, graph, seen, place, scene.layer, scene.head)
    update = update._replace(senders=kept[update.senders])
    own_weight = 1 if scene.weights is None else float(scene.weights[node])
    formulas = [update_tex(update, model.network.layers[scene.layer - 1], scene.layer, own_weight)]
    if scene.seen.fusion is not None:
        formulas.append(fusion_tex(scene.seen, node, scene.layer, scene.settings))
    with st.container(gap=None):
        for formula in formulas:
            st.latex(rf"\footnotesize {formula}", width="content")
    senders(scene, update)
    st.caption(explanation(scene, update))


def senders(scene: Scene, update: Update) -> None:
    assert scene.seen
    labels = node_labels(scene.graph)
    table = pd.DataFrame(
        {
            "Sender": [
                labels[u] + (" (itself)" if u == scene.node else "") for u in update.senders
            ],
            "Edge": update.edge_types or None,
            "Edge weight": update.edge_weights,
            "Degree": weighted_degrees(scene.graph, scene.settings)[update.senders],
            "Weight": update.weights,
            "Length": update.lengths,
            "Share of m": update.shares,
        }
    ).dropna(axis=1, how="all")
    offer("The node's senders", lambda: Shown("Senders", table))
    short = st.column_config.NumberColumn(format="%.3g")
    share = st.column_config.NumberColumn(format="percent")
    numbers = dict.fromkeys(("Edge weight", "Degree", "Weight", "Length"), short)
    st.dataframe(
        table,
        hide_index=True,
        row_height=24,
        height=min(158, 38 + 24 * len(table)),
        column_config=numbers | {"Share of m": share},
    )


def explanation(scene: Scene, update: Update) -> str:
    assert scene.seen
    weighted, attends = scene.weights is not None, bool(scene.seen.attention)
    sentences = ["This layer's aggregation is not a weighted sum that MDW can write out."]
    if update.weights is not None:
        factors = {
            f"head {scene.head + 1}'s attention": attends,
            "degree weight": weighted,
            "edge weight": update.edge_weights is not None,
        }
        used = " × ".join(name for name, is_used in factors.items() if is_used)
        sentences = [
            f"m is the message. A weight includes {used}." if used else "m is the message."
        ]
        if update.edge_types:
            sentences.append(
                "An edge type's vector s scales each channel after the first Linear, W."
            )
    if update.edge_types or scene.settings.spec.framed:
        has_mlp = hasattr(scene.model.network.layers[0], "linear2")
        sentences += ["MLP′ is the rest of the MLP."] if has_mlp else []
    if scene.settings.normalised and not scene.settings.spec.has_mlp:
        sentences.append("BN is BatchNorm, which shifts and scales each channel.")
    if update.shortcut:
        sentences.append("A residual connection adds the node's previous state.")
    wholes = {"cosine": "t is the sum", "projection": "a is the mean", "tanimoto": "a is the mean"}
    if whole := wholes.get(scene.settings.fusion or ""):
        sentences.append(f"{whole} of the node's states over all layers.")
    return " ".join(sentences)
