"""The tab for editing a graph and watching the models change their minds."""

from dataclasses import replace

import numpy as np
import streamlit as st

from mdw.api.runs import short_names
from mdw.figures.bonds import type_names
from mdw.figures.drawing import node_labels
from mdw.inspection.scene import Scene
from mdw.tasks.metrics import plain_number
from mdw.ui import view
from mdw.ui.components.widgets import plain

MAX_TYPES = 40


def action(label: str, prompt: str, options: dict[str, str], edits: list[str]) -> None:
    """A menu whose entries each make one edit."""
    with st.popover(label, disabled=not options, key=f"edit-{label}-{len(edits)}"):
        key = f"edit-choice-{label}-{len(edits)}"
        st.pills(
            prompt,
            list(options),
            format_func=lambda edit: plain(options[edit]),
            key=key,
            on_change=lambda: view.put(edits=[*edits, st.session_state[key]]),
        )


def editor(scene: Scene, node: int, nodes: np.ndarray) -> None:
    edits, labels = scene.edits, node_labels(scene.graph)
    near = neighbours(scene, node)
    far = [v for v in np.intersect1d(nodes, scene.edited.kept).tolist() if v not in (node, *near)]
    start = f"From {plain(labels[node])} to"
    with st.container(horizontal=True, gap="xsmall"):
        action("Remove edge", start, {f"cut-{node}-{v}": labels[v] for v in near}, edits)
        action("Add edge", start, {f"join-{node}-{v}": labels[v] for v in far}, edits)
        if scene.model.encoding.edge_types:
            name = "Change bond" if scene.dataset.is_molecular else "Change edge"
            action(name, start, bond_choices(scene, node, labels), edits)
        action("Change type", "To", type_choices(scene, node), edits)
        st.button(
            "Remove node",
            disabled=len(scene.edited.kept) < 2,
            on_click=lambda: view.put(edits=[*edits, f"drop-{node}"], node=None),
        )


def neighbours(scene: Scene, node: int) -> dict[int, int]:
    """Each neighbour, and the position of the edge to it."""
    edges = scene.graph.edges
    return {int(edges[i].sum()) - node: int(i) for i in np.flatnonzero((edges == node).any(axis=1))}


def bond_choices(scene: Scene, node: int, labels: list[str]) -> dict[str, str]:
    """The types that training saw, besides the one that each edge has."""
    graph = scene.graph
    assert graph.edge_labels is not None
    return {
        f"bond-{node}-{v}-{code}": f"{labels[v]}: {name}"
        for v, edge in neighbours(scene, node).items()
        for code, name in enumerate(type_names(graph))
        if code != graph.edge_labels[edge]
        and graph.edge_types[code] in scene.model.encoding.edge_types
    }


def type_choices(scene: Scene, node: int) -> dict[str, str]:
    """The commonest types that the model has a feature for, besides the node's own."""
    data, labels = scene.dataset, scene.graph.node_labels
    if data.node_labels is None or labels is None:
        return {}
    counts = np.bincount(data.node_labels[:, 0])
    spelled = {
        code: data.node_types[code]
        for code in np.argsort(-counts, kind="stable")[:MAX_TYPES].tolist()
        if counts[code] and code != labels[node, 0]
    }
    return {
        f"type-{node}-{code}": data.names.node_types.get(name) or name
        for code, name in spelled.items()
        if name in scene.model.encoding.types
    }


def measures(scene: Scene) -> list[tuple[str, str, str]]:
    """For each number: its name, its value now, and how far the edits have moved it."""
    before, after, target = replace(scene, edits=[]).seen, scene.seen, scene.target
    assert before
    assert after
    column, *rivals = target.leading(before.outputs, scene.column)
    name, found = target.names[column], []
    if not target.numeric:
        change = 100 * (after.predictions - before.predictions)[column]
        found.append((name, f"{after.predictions[column]:.1%}", f"{change:+z.1f} points"))
        name = "Logit"
    weights = np.eye(target.width)[column]
    if rivals:  # only a difference of rival logits means anything
        weights[rivals[0]] = -1
        name = "Its logit's lead"
    now, then = after.outputs @ weights, before.outputs @ weights
    found.append((name, plain_number(now), plain_number(now - then, signed=True)))
    return found


def effects(scenes: list[Scene]) -> None:
    for name, scene in zip(short_names([s.run for s in scenes if s.run]), scenes):
        for i, (place, (label, value, change)) in enumerate(zip(st.columns(2), measures(scene))):
            place.metric(
                plain(f"{name}: {label}" if len(scenes) > 1 and not i else label),
                value,
                change if scene.edits else None,
                delta_color="off",
                border=len(scenes) == 1,
            )


def what_if(scene: Scene, pinned: Scene | None, nodes: np.ndarray) -> None:
    if scene.node is None:
        st.info("Click a node in the drawing, then edit it here.")
    else:
        editor(scene, scene.node, nodes)
    effects([scene, pinned] if pinned else [scene])
    if not scene.edited.possible:
        st.warning("This is no longer a valid molecule, so the model has seen nothing like it.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if scene.edits:
            st.button(
                f"Undo the last of {len(scene.edits)} edits" if len(scene.edits) > 1 else "Undo",
                icon=":material/undo:",
                on_click=lambda: view.put(edits=scene.edits[:-1] or None),
            )
        unused = scene.graph.edge_labels is not None and not scene.model.encoding.edge_types
        st.caption(
            "Only the graph changes; the trained weights stay as they are."
            + (" This run doesn't use the edges' types." if unused else "")
        )
