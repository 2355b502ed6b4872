"""What the Inspect page is looking at: a run, one of its graphs, a node, a layer and an epoch."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import streamlit as st

from mdw.analysis.edits import Edited, apply_edits, look_at_edited
from mdw.analysis.inspection import (
    Inspection,
    Trained,
    degree_weights,
    fold_of,
    inspect_network,
    network_seen_by,
    trained,
)
from mdw.analysis.naming import describe
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.runs.run import Run
from mdw.runs.store import list_runs
from mdw.ui import access, view
from mdw.ui.data import chosen_source, load, source_of
from mdw.ui.progress import readable
from mdw.ui.results import open_runs

NO_RUN, CHOSEN = "none", "chosen"


@dataclass
class Scene:
    dataset: Dataset
    index: int
    node: int | None
    run: Run | None = None
    layer: int = 1
    head: int = 0
    epoch: int | None = None  # None is the epoch that validation chose
    edits: list[str] = field(default_factory=list)

    @cached_property
    def place(self) -> tuple[int, bool]:
        """The fold that is shown, and whether it held this graph or node out."""
        item = self.node if self.dataset.is_network else self.index
        if not self.run or item is None or self.run.settings.task == "link":
            return 0, False
        return fold_of(self.run, item)

    @property
    def fold(self) -> int:
        return self.place[0]

    @cached_property
    def original(self) -> Dataset:
        return (network_seen_by(self.run, self.fold) if self.run else self.dataset).graph(
            self.index
        )

    @cached_property
    def edited(self) -> Edited:
        if not self.edits:
            return Edited(self.original, np.arange(self.original.node_count))
        return apply_edits(self.original, self.edits)

    @property
    def graph(self) -> Dataset:
        return self.edited.graph

    @property
    def ready(self) -> bool:
        return bool(self.run and self.run.settings.spec.layer and self.fold in self.run.finished())

    @property
    def model(self) -> Trained:
        assert self.run
        return trained(self.run, self.fold, self.epoch)

    @cached_property
    def seen(self) -> Inspection | None:
        """None without a network, or until its fold is trained."""
        if not (self.run and self.ready):
            return None
        if self.dataset.is_network:
            return inspect_network(self.run, self.fold, self.epoch)
        return look_at_edited(self.model, self.edited)

    @property
    def probabilities(self) -> np.ndarray | None:
        if not self.seen or not self.dataset.is_network:
            return self.seen.probabilities if self.seen else None
        classed = self.node is not None and self.run and self.run.settings.task == "node"
        return self.seen.probabilities[self.node] if classed else None

    @property
    def truth(self) -> int:
        return int(
            self.dataset.targets[(self.node or 0) if self.dataset.is_network else self.index]
        )

    @property
    def weight_form(self) -> str:
        return self.run.settings.weight_form if self.run else "linear"

    @property
    def weights(self) -> np.ndarray | None:
        """The run's degree weights; before there is a run, those MDW-GCN will use."""
        if self.seen:
            return self.seen.degree_weights
        return degree_weights(self.graph.degrees, self.weight_form)

    @property
    def weight_range(self) -> list[float]:
        """Over the whole dataset, so that a colour means the same in every graph."""
        ends = np.array([self.dataset.degrees.min(), self.dataset.degrees.max()])
        return degree_weights(ends, self.weight_form).tolist()

    def through(self, run: Run) -> "Scene":
        """The same graph, node and edits, as another run sees them at its chosen epoch."""
        return replace(self, run=run, layer=min(self.layer, run.settings.layers), epoch=None)


def run_label(run: Run) -> str:
    return f"{run.record.dataset} · {describe(run)} · {run.id[:6]}"


def runs_on(source: str, runs: list[Run]) -> list[Run]:
    """By content, so that a run made from a path is found under the imported name too."""
    try:
        fingerprint = load(source).fingerprint
    except MDWError:  # the dataset has gone, but its runs have their own copies
        return [run for run in runs if run.record.source == source]
    return [run for run in runs if run.record.fingerprint == fingerprint]


def run_picker(runs: list[Run], without: str = "No run: degree weights only") -> Run | None:
    """The linked run, else the newest of the chosen dataset, MDW-GCN first."""
    by_id, linked = {run.id: run for run in runs}, view.get("run")
    if linked not in (NO_RUN, *by_id):
        own = runs_on(chosen_source(), runs)
        own.sort(
            key=lambda run: (
                not access.may_resume(run),
                run.settings.model != "mdw-gcn",
                not run.settings.spec.layer,
            )
        )
        found = [run for run in open_runs([linked]) if run.id in by_id] if linked else own
        view.pin(run=found[0].id if found else NO_RUN if linked else "")

    def label(name: str) -> str:
        return run_label(by_id[name]) if name in by_id else without

    def changed(name: str) -> None:
        data = {by_id[key].record.fingerprint for key in (linked, name) if key in by_id}
        if len(data) > 1:  # graph 7 of another dataset is another graph
            view.put(graph=None, node=None, edits=None)

    name = view.choose(
        "Run",
        "run",
        [*by_id, NO_RUN],
        NO_RUN,
        format_func=label,
        then=changed,
        width=330,
        help="The trained model to look inside.",
    )
    if (
        name in by_id
        and (source := source_of(by_id[name]))
        and not runs_on(chosen_source(), [by_id[name]])
    ):
        view.pin(dataset=source)
    return by_id.get(name)


def node_picker(nodes: int) -> int | None:
    node = view.get_number("node", 0, nodes - 1, None)
    view.bound(
        st.number_input,
        "Node",
        "node",
        node,
        min_value=0,
        max_value=nodes - 1,
        step=1,
        value=None,
        placeholder="click",
        width=125 if nodes <= 1000 else 150,
        help="Or click a node in the drawing.",
    )
    return node


def epoch_picker(run: Run, fold: int, **layout: int) -> int | None:
    scores = run.fold_scores(fold)
    if not scores.stored_epochs:
        return None
    epoch = view.choose(
        "Epoch",
        "epoch",
        [*scores.stored_epochs, CHOSEN],
        CHOSEN,
        st.select_slider,
        help=f"Scrub through training. Validation chose epoch {scores.epoch}.",
        **layout,
    )
    return epoch if isinstance(epoch, int) else None


def choose_scene(dataset: Dataset, run: Run | None) -> Scene:
    index = 0
    if not dataset.is_network:
        index = view.number(
            "Graph",
            "graph",
            0,
            len(dataset) - 1,
            0,
            width=125,
            help=f"Counted from 0 to {len(dataset) - 1}.",
        )
    scene = Scene(dataset, index, node_picker(int(dataset.sizes[index])), run)
    scene.edits = [] if dataset.is_network else view.get_list("edits")
    if scene.node is not None and scene.node not in scene.edited.kept:
        scene.node = None
    if run and scene.ready:
        scene.layer = view.number(
            "Layer",
            "layer",
            1,
            run.settings.layers,
            1,
            st.slider,
            width=160,
            help="The layer that the drawing and the tabs show.",
        )
        scene.epoch = epoch_picker(run, scene.fold, width=160)
        scene.head = view.get_number("head", 1, run.settings.heads, 1) - 1
    return scene


def pinned_scene(scene: Scene, runs: list[Run]) -> Scene | None:
    """A second run on the same data, if the user has pinned one."""
    if not (first := scene.run) or not scene.seen:
        return None
    others = {
        run.id: run
        for run in runs
        if run.id != first.id
        and run.settings.spec.layer
        and (run.record.fingerprint, run.settings.task)
        == (first.record.fingerprint, first.settings.task)
    }
    with st.popover("Pin", icon=":material/push_pin:", help="Show a second run beside this one."):
        name = view.choose(
            "A second run on this dataset",
            "pin",
            [NO_RUN, *others],
            width=340,
            format_func=lambda key: describe(others[key]) if key in others else "None",
            help="It gets the same graph, layout and edits.",
        )
    pinned = scene.through(others[name]) if name in others else None
    if pinned and not pinned.ready:
        st.caption("The pinned run hasn't trained this fold yet.")
    return pinned if pinned and pinned.ready else None


def all_runs() -> list[Run]:
    return readable(list_runs())
