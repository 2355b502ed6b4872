"""The drawings of the Inspect page, and the numbers of the selected node."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mdw.datasets.graph_data import is_code
from mdw.figures.computation import computation, drawn_nodes, scene_drawing
from mdw.figures.paint import by_class, by_importance, by_type, by_value
from mdw.figures.screen import Shown, shown_heat, shown_stages
from mdw.figures.scripts import INSPECTOR, script, styles
from mdw.inspection.scene import Scene
from mdw.inspection.shares import weighted_degrees
from mdw.inspection.traces import degree_weights
from mdw.ui import view
from mdw.ui.components.graph import HTML, show_graph
from mdw.ui.components.on_screen import offer
from mdw.ui.components.widgets import plain
from mdw.ui.inspect.controls import explaining, shown_choice, stage_key

HEIGHT = 270
URL_KEYS = {"epoch": "epoch", "node": "node", "paint": "paint"}


def part(name: str, on_choice: Any = None, **data: Any) -> None:
    """One of inspector.js's parts. They repaint each other in the browser."""
    js = script(*INSPECTOR, "dashboard", entry="renderPart")
    component = st.components.v2.component("mdw_inspector", html=HTML, js=js, css=styles())
    component(key=name, data={"part": name, **data}, on_choice_change=on_choice or (lambda: None))


@st.cache_resource(max_entries=64, show_spinner=False)
def computed(_scenes: list[Scene], explained: bool, key: tuple[Any, ...]) -> dict[str, Any]:
    return computation([scene.timeline(explained) for scene in _scenes])


def whole_of(scene: Scene, pinned: Scene | None) -> dict[str, Any]:
    """It holds every layer and epoch, so choosing those, or a node of a small graph, reuses it."""
    scenes = [scene, pinned] if pinned and pinned.depth else [scene]
    runs = [(each.run.id, each.run.summary.stamp) for each in scenes if each.run]
    drawn = drawn_nodes(scene).tobytes()
    changes = scene.edits, scene.off
    return computed(
        scenes, explaining(scene), (runs, scene.item, drawn, changes, scene.head, scene.column)
    )


def subject(scene: Scene) -> str:
    """The title of a saved figure."""
    (kind, item), run = scene.item, scene.run
    words = [f"{run.settings.spec.label} on " if run else "", scene.dataset.name]
    words += [f", {kind} {item}"] * (item is not None) + [", edited"] * bool(scene.edits)
    words += [f", epoch {scene.epoch}"] * (scene.epoch is not None)
    return "".join(words + [f", without {idea}" for idea in scene.off])


def stages(scene: Scene, pinned: Scene | None) -> None:
    whole, choice = whole_of(scene, pinned), shown_choice(scene)
    part("stages", whole=whole)
    offer("The large drawing", lambda: shown_stages(whole, choice, subject(scene), every=False))
    offer("All stages", lambda: shown_stages(whole, choice, subject(scene), every=True))


def heat(scene: Scene, pinned: Scene | None) -> None:
    whole, choice = whole_of(scene, pinned), shown_choice(scene)
    part("heat")
    offer("The heat map", lambda: shown_heat(whole, choice, subject(scene)))


def drawings(scene: Scene, pinned: Scene | None) -> np.ndarray:
    """The graph, once for each run. Gives the nodes that are shown."""
    layout = whole_of(scene, pinned)["drawing"]["id"]
    keys = URL_KEYS | {"stage": stage_key(scene)}

    def chosen() -> None:
        choice = st.session_state["drawings"].get("choice") or {}
        st.session_state["inspector-turn"] = choice.get("turn")
        late = {"node"} if choice.get("id") != layout else set()  # a click on another graph
        view.put(
            **{key: choice[name] for name, key in keys.items() if name in choice.keys() - late}
        )

    choice = shown_choice(scene) | {"node": scene.node}
    turn = st.session_state.get("inspector-turn")
    part("drawings", chosen, choice=choice, turn=turn, height=HEIGHT)
    return described(scene)


def plain_drawing(scene: Scene) -> np.ndarray:
    """Where there are no layers to show: the degree weights if there are any, else the types."""
    paint = by_class(scene.graph) if scene.dataset.is_network else by_type(scene.graph)
    weights = scene.weights
    if scene.run and explaining(scene) and (found := scene.explanation):
        paint = by_importance(found.values, scene.contrast)
    elif weights is not None:
        settings = scene.run.settings if scene.run else None
        # Over the whole dataset, so that a colour means the same in every graph.
        span = degree_weights(np.unique(weighted_degrees(scene.dataset, settings)), settings)
        ways = {"degree": "Degree weight", "type": "Class" if scene.dataset.is_network else "Type"}
        view.accept("paint")
        way = view.switch(
            "Colour", "paint", list(ways), format_func=ways.get, label_visibility="collapsed"
        )
        if way == "degree":
            paint = by_value("Degree weight", weights, float(span.min()), float(span.max()))
    drawing = scene_drawing(scene, paint)
    show_graph(drawing, "drawing", 370, lambda node: view.put(node=node), grows=1)
    columns = {"type": scene.graph.shown_types(), "degree": scene.graph.degrees, "weight": weights}
    table = pd.DataFrame(columns).dropna(axis=1, how="all").reset_index(names="node")
    offer("The large drawing", lambda: Shown(subject(scene), table, None, (("", drawing),)))
    return described(scene)


def described(scene: Scene) -> np.ndarray:
    st.markdown("  \n".join(filter(None, [origin(scene), node_line(scene)])))
    nodes = drawn_nodes(scene)
    if len(nodes) < scene.graph.node_count:
        centre = "the best-connected node" if scene.node is None else f"node {scene.node}"
        st.caption(
            f"Too large to draw whole: these are the {len(nodes)} of {scene.graph.node_count:,} "
            f"nodes nearest to {centre}. Click another to move there."
        )
    return nodes


def origin(scene: Scene) -> str:
    """What finds this graph again in the user's own file."""
    data = scene.dataset
    if not data.names.graphs:
        return ""
    where = f" :gray[from line {data.origin.lines[scene.index]}]" if data.origin.lines else ""
    return f"**{plain(data.names.graphs[scene.index][:45] or 'Unnamed')}**{where}"


def node_line(scene: Scene) -> str:
    graph, seen, layer = scene.graph, scene.seen, scene.layer
    if (node := scene.node) is None:
        stage = ", or a stage above to draw it large" if scene.depth else ""
        return f":gray[Click a node to see its values{stage}.]"
    kind = graph.names.nodes[node] if graph.names.nodes else graph.shown_types()[node]
    kind = f"type {kind}" if is_code(kind) and not graph.names.nodes else kind
    parts = [f"degree {graph.degrees[node]}"]
    if scene.weights is not None:
        parts.append(f"degree weight **{scene.weights[node]:.3g}**")
    if seen and seen.fusion is not None:
        parts.append(f"fusion coefficient **{seen.fusion[layer - 1, node]:.3f}** in layer {layer}")
    elif seen and scene.depth:
        length = np.linalg.norm(seen.states[layer - 1, node])
        parts.append(f"state length **{length:.3g}** in layer {layer}")
    return f"**Node {node}**{f' ({plain(kind)})' if kind else ''}: {', '.join(parts)}"
