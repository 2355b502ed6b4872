"""The left half of the Inspect page: the drawing, and the numbers of the selected node."""

import numpy as np
import streamlit as st

from mdw.figures.drawing import draw
from mdw.figures.paint import Paint, by_type, by_value
from mdw.ui import view
from mdw.ui.graph import show_graph
from mdw.ui.inspector.scene import Scene
from mdw.ui.widgets import plain


def state_lengths(scene: Scene) -> np.ndarray:
    assert scene.seen
    return np.linalg.norm(scene.seen.states, axis=2)


def paints(scene: Scene) -> dict[str, Paint]:
    """The ways this model lets us colour the nodes."""
    found, seen, layer = {}, scene.seen, scene.layer
    if seen and seen.fusion is not None:
        found["Fusion"] = by_value(
            f"Fusion coefficient, layer {layer}", seen.fusion[layer - 1], 0, 1
        )
    if scene.weights is not None:
        found["Degree weight"] = by_value("Degree weight", scene.weights, *scene.weight_range)
    if seen and seen.fusion is None:
        lengths = state_lengths(scene)
        found["State length"] = by_value(
            f"State length, layer {layer}", lengths[layer - 1], 0, lengths.max()
        )
    return found | {"Type": by_type(scene.graph)}


def canvas(scene: Scene) -> np.ndarray:
    """Draw the graph, and give the nodes that are shown."""
    ways = paints(scene)
    way = view.switch("Colour and size", "paint", list(ways), label_visibility="collapsed")
    drawing = draw(scene.graph, ways[way], scene.node)
    show_graph(drawing, "drawing", 380, on_pick=lambda node: view.put(node=node))
    st.markdown(node_line(scene))
    if len(drawing.nodes) < scene.graph.node_count:
        centre = "the best-connected node" if scene.node is None else f"node {scene.node}"
        st.caption(
            f"Too large to draw whole: these are the {len(drawing.nodes)} of "
            f"{scene.graph.node_count:,} nodes nearest to {centre}. Click another to move there."
        )
    return drawing.nodes


def node_line(scene: Scene) -> str:
    if (node := scene.node) is None:
        return ":gray[Click a node to see its values. Drag to move; Ctrl and the wheel zoom.]"
    kind = scene.graph.shown_types()[node]
    parts = [f"degree {scene.graph.degrees[node]}"]
    if scene.weights is not None:
        parts.append(f"degree weight **{scene.weights[node]:.3g}**")
    if scene.seen and scene.seen.fusion is not None:
        parts.append(
            f"fusion coefficient **{scene.seen.fusion[scene.layer - 1, node]:.3f}** in layer "
            f"{scene.layer}"
        )
    elif scene.seen:
        parts.append(
            f"state length **{state_lengths(scene)[scene.layer - 1, node]:.3g}** in layer "
            f"{scene.layer}"
        )
    return f"**Node {node}**{f' ({plain(kind)})' if kind else ''}: {', '.join(parts)}"
