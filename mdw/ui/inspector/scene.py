"""What the Inspect page is looking at: a run, one of its graphs, a node and a layer."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from mdw.analysis.inspection import Inspection, degree_weights, fold_of, look_inside, trained
from mdw.analysis.summary import describe
from mdw.datasets.dataset import Dataset
from mdw.runs.run import Run
from mdw.runs.store import list_runs
from mdw.ui import access, view
from mdw.ui.data import chosen_source, source_of
from mdw.ui.progress import readable
from mdw.ui.results import open_runs

NO_RUN = "none"


@dataclass
class Scene:
    dataset: Dataset
    index: int
    graph: Dataset
    node: int | None
    layer: int = 1
    run: Run | None = None
    fold: int = 0
    held_out: bool = False
    seen: Inspection | None = None  # None without a run, or until its fold is trained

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


def run_picker() -> Run | None:
    """The linked run, else the newest of the chosen dataset, MDW-GCN first."""
    runs = {run.id: run for run in readable(list_runs())}
    linked = view.get("run")
    if linked not in (NO_RUN, *runs):
        own = [run for run in runs.values() if run.record.source == chosen_source()]
        own.sort(key=lambda run: (not access.may_resume(run), run.settings.model != "mdw-gcn"))
        found = open_runs([linked]) if linked else own
        view.pin(run=found[0].id if found else NO_RUN if linked else "")

    def label(name: str) -> str:
        run = runs.get(name)
        return (
            f"{run.record.dataset} · {describe(run)} · {name[:6]}"
            if run
            else "No run: degree weights only"
        )

    name = view.choose(
        "Run",
        "run",
        [*runs, NO_RUN],
        NO_RUN,
        format_func=label,
        width=380,
        help="The trained model to look inside.",
    )
    if name in runs and (source := source_of(runs[name])):
        view.pin(dataset=source)
    return runs.get(name)


def choose_scene(dataset: Dataset, run: Run | None) -> Scene:
    index = view.number(
        "Graph",
        "graph",
        0,
        len(dataset) - 1,
        0,
        width=130,
        help=f"Counted from 0 to {len(dataset) - 1}.",
    )
    graph = dataset.graph(index)
    node = view.get_number("node", 0, graph.node_count - 1, None)
    view.bound(
        st.number_input,
        "Node",
        "node",
        node,
        min_value=0,
        max_value=graph.node_count - 1,
        step=1,
        value=None,
        placeholder="click one",
        width=130,
        help="Or click a node in the drawing.",
    )
    scene = Scene(dataset, index, graph, node, run=run)
    if run:
        scene.fold, scene.held_out = fold_of(run, index)
    if run and run.settings.spec.layer:
        scene.layer = view.number(
            "Layer",
            "layer",
            1,
            run.settings.layers,
            1,
            st.slider,
            width=200,
            help="The layer that the drawing and the tabs show.",
        )
        if scene.fold in run.finished():
            scene.seen = look_inside(trained(run, scene.fold), graph)
    return scene
