"""The controls that choose a scene."""

from typing import Any

import streamlit as st

from mdw.api.runs import Run, item_names
from mdw.datasets.dataset import Dataset
from mdw.datasets.search import find_graphs, find_nodes
from mdw.inspection.ideas import ideas_of
from mdw.inspection.scene import Scene
from mdw.ui import view
from mdw.ui.components.run_picker import NO_RUN, on_offer, run_label
from mdw.ui.components.target_picker import target_picker
from mdw.ui.components.widgets import plain

FIRST_SHOWN = 2  # the layer whose receptive field is large enough to see, and not yet everything
MAX_FOUND = 12


def node_picker(dataset: Dataset, index: int = 0) -> int | None:
    nodes = int(dataset.sizes[index])
    if view.recall("node-of") != dataset.fingerprint and "node" not in st.query_params:
        view.put(node=None)  # it was chosen on another page, in other data
    view.remember(**{"node-of": dataset.fingerprint})
    return view.number(
        "Node",
        "node",
        0,
        nodes - 1,
        None,
        placeholder="click",
        width=125 if nodes <= 1000 else 150,
        help="Or click a node in the drawing.",
    )


def finder(dataset: Dataset) -> None:
    kind = "node" if dataset.is_network else "graph"
    if not (dataset.names.nodes if dataset.is_network else dataset.names.graphs or dataset.smiles):
        return
    opened = st.session_state.get("finds", 0)  # a new key closes the menu

    def go_to(item: int) -> None:
        st.session_state["finds"] = opened + 1
        view.put(**{kind: item})

    menu = st.popover("Find", icon=":material/search:", key=f"find-{opened}")
    with menu, st.container(gap=None):
        label = "Name or SMILES" if dataset.smiles else "Name"
        if not (query := st.text_input(label, key="find", width=300).strip()):
            return
        found = (find_nodes if dataset.is_network else find_graphs)(dataset, query)
        for item, name in zip(found[:MAX_FOUND], item_names(dataset, found[:MAX_FOUND])):
            st.button(plain(f"{item}: {name[:45]}"), type="tertiary", on_click=go_to, args=[item])
        if not 0 < len(found) <= MAX_FOUND:
            st.caption(f"The first {MAX_FOUND}." if found else f"No {kind} has this {label}.")


def explaining(scene: Scene) -> bool:
    """Is a part open beside which the drawing shows importance?"""
    tab, part = view.get("tab"), view.get("part")
    learned = tab == "model" and part not in ("mistakes", "dataset", "fusion")
    return tab == "why" or (learned and scene.task == "graph")


def stage_key(scene: Scene) -> str:
    """Those parts have a stage of their own, so that they open on the importance."""
    return "stage" if explaining(scene) else "layer"


def chosen_stage(scene: Scene) -> int:
    """0 is the input, and one past the last layer is the read-out or the importance."""
    last = scene.depth + (scene.task != "link")
    usual = last if explaining(scene) else min(FIRST_SHOWN, scene.depth)
    return view.get_number(stage_key(scene), 0, last, usual)


def shown_choice(scene: Scene) -> dict[str, Any]:
    """What inspector.js shows of a graph."""
    return {"stage": chosen_stage(scene), "epoch": scene.epoch, "paint": view.get("paint")}


def choose_scene(dataset: Dataset, run: Run | None) -> Scene:
    index = 0
    if not dataset.is_network:
        last = len(dataset) - 1
        index = view.number("Graph", "graph", 0, last, 0, width=125, help=f"From 0 to {last}.")
    scene = Scene(dataset, index, node_picker(dataset, index), run)
    view.undo_bad_numbers()  # before another graph is drawn
    finder(dataset)
    scene.edits = [] if dataset.is_network else view.get_list("edits")
    if scene.node is not None and scene.node not in scene.edited.kept:
        scene.node = None
    if run:
        scene.column = target_picker(scene.target)
    if scene.depth:
        scene.layer = min(max(chosen_stage(scene), 1), scene.depth)
        scene.epoch = {str(epoch): epoch for epoch in scene.epochs}.get(view.get("epoch"))
        scene.off = ideas_off(scene)
        scene.head = head_picker(scene)
    return scene


def ideas_off(scene: Scene) -> tuple[str, ...]:
    """Only beside the switches: the other tabs are about the model as it was trained."""
    if not scene.run or view.get("tab", "graph") != "graph":
        return ()
    return tuple(idea for idea in ideas_of(scene.run) if idea in view.get_list("off"))


def head_picker(scene: Scene) -> int:
    if not scene.seen or (heads := scene.seen.heads_in(scene.layer)) < 2:
        return 0
    about = "The attention head whose weights the edges and One node show."
    return view.choose("Head", "head", range(1, heads + 1), width=75, help=about) - 1


def pinned_scene(scene: Scene, runs: list[Run]) -> Scene | None:
    """A second run on the same data, if the user has pinned one."""
    if not (first := scene.run) or not scene.seen:
        return None
    alike = [
        run
        for run in runs
        if (run.record.identity, run.settings.task) == (first.record.identity, scene.task)
        and run.id != first.id
        and run.settings.spec.layer
    ]
    others = {run.id: run for run in on_offer(alike, first.record.identity, view.get("pin"))}
    with st.popover("Pin", icon=":material/push_pin:", help="Show a second run beside this one."):
        name = view.choose(
            "A second run on this dataset",
            "pin",
            [NO_RUN, *others],
            width=340,
            format_func=lambda key: run_label(others[key]) if key in others else "None",
            help="It gets the same graph, layout and edits.",
        )
    pinned = scene.through(others[name]) if name in others else None
    if pinned and not pinned.ready:
        st.caption(plain(pinned.obstacle or "The pinned run hasn't trained this fold yet."))
    return pinned if pinned and pinned.ready else None
