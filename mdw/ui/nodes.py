"""The parts of the Nodes and links page."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

import mdw
from mdw.api.runs import Run
from mdw.config.models import model_named
from mdw.datasets.dataset import Dataset
from mdw.datasets.edges import simple_edges
from mdw.figures.drawing import Drawing, Marks, draw
from mdw.figures.edges import LINK_LEGEND, link_edges
from mdw.figures.layout import nearest_nodes
from mdw.figures.paint import by_prediction, by_type
from mdw.inspection.links import held_out, likeliest_links
from mdw.inspection.scene import Scene
from mdw.prediction.network_answers import TOP_LINKS, unlabelled, why_no_ranking
from mdw.reports.tables import csv_file
from mdw.tasks.targets import target_of
from mdw.ui import view
from mdw.ui.components.baselines import offer_baselines
from mdw.ui.components.graph import show_graph
from mdw.ui.components.progress import start_button, watch
from mdw.ui.components.results import curves, held_out_results
from mdw.ui.components.run_picker import own_runs
from mdw.ui.components.settings import adopt_settings
from mdw.ui.components.target_picker import target_picker
from mdw.ui.components.widgets import plain
from mdw.ui.depth import planned, sweep_controls, sweep_results, why_toggle
from mdw.ui.inspect.controls import epoch_picker, finder, node_picker
from mdw.ui.inspect.overview import embeddings
from mdw.ui.inspect.prediction import verdict
from mdw.ui.models import model_label, models_on_offer

DRAWN_NODES = 24  # of a large network
LINK_NODES = 16  # the far ends of links spread the drawing, so only a few stay readable


def neural_models(task: str) -> list[str]:
    return [name for name in models_on_offer(task) if model_named(name).layer]


def select(node: int) -> None:
    view.put(node=node)


def learning(runs: list[Run], baselines: list[Run]) -> None:
    if not runs:
        st.info("Press **Train** to see the curves.")
        return
    watch(runs, lambda: curves(runs), bar=False)
    if (run := runs[0]).finished():
        offer_baselines(run)
        column = target_picker(run.target)
        held_out_results(run, run.settings.spec.label, column, runs + baselines)


def network(dataset: Dataset, runs: list[Run]) -> None:
    """Until the first fold is done there is no model to explore, so its curves stand in."""
    if runs and runs[0].active and not runs[0].finished():
        learning(runs, [])
    else:
        explore(dataset, runs[0] if runs else None)


def explore(dataset: Dataset, run: Run | None) -> None:
    left, right = st.columns([8, 7], gap="medium")
    links = bool(run and run.settings.task == "link")
    with right, st.container(horizontal=True, vertical_alignment="bottom"):
        finder(dataset)
        scene = Scene(dataset, 0, node_picker(dataset), run)
        if dataset.has_targets and not links:
            scene.column = target_picker(target_of(dataset))
        if run and scene.ready:
            scene.layer = run.fold_settings(scene.fold).layers
            scene.epoch = None if links else epoch_picker(run, scene.fold, width=150)
    with left:
        (link_drawing if links else node_drawing)(scene)
    with right:
        if not scene.seen:
            st.info("Press **Train** to see what a model makes of this network.")
        elif links:
            link_table(scene)
        else:
            verdict(scene)
            embeddings(scene, height=270)
    if run and scene.ready:
        with left, st.container(horizontal=True):
            about = "This node's arithmetic, layer by layer."
            if st.button("Inspect", icon=":material/search:", help=about):
                view.go("inspect", run=run.id, node=scene.node)
            answers_button(run)


def answers_button(run: Run) -> None:
    if run.settings.task == "link":
        label, name = "Likeliest missing links", "missing-links.csv"
        about = f"The best {TOP_LINKS:,} pairs that are not joined, by name."
        refusal = why_no_ranking(run.dataset)
    else:
        label, name = "Predictions for unlabelled nodes", "unlabelled-nodes.csv"
        about = "A table with the mean of the fold models, and their spread."
        refusal = "" if len(unlabelled(run)) else "Every node of this network is labelled."
    if run.status != "done":
        refusal = "It needs every fold finished."
    st.download_button(
        label,
        lambda: csv_file(mdw.predict(run)),
        name,
        "text/csv",
        icon=":material/download:",
        disabled=bool(refusal),
        on_click="ignore",
        help=plain(refusal or about),
    )


def neighbourhood(drawing: Drawing, scene: Scene) -> str:
    """Says so if the drawing is only a part of the network."""
    if len(drawing.nodes) == (nodes := scene.graph.node_count):
        return ""
    centre = "the best-connected node" if scene.node is None else f"node {scene.node}"
    return (
        f"The neighbourhood of {centre}: {len(drawing.nodes)} of {nodes:,} nodes. Click one to "
        "move there. "
    )


def node_drawing(scene: Scene) -> None:
    predictions = scene.seen.predictions if scene.seen else None
    paint = by_prediction(target_of(scene.graph, "node"), predictions, scene.column)
    drawing = draw(scene.graph, paint, scene.node, marks=Marks(limit=DRAWN_NODES))
    show_graph(drawing, "network", 320, on_pick=select)
    caption = neighbourhood(drawing, scene)
    if scene.run and scene.seen:
        taught = len(scene.run.split(scene.fold).train)
        caption += f"By the model of fold {scene.fold}, which learned from {taught:,} nodes."
    st.caption(caption)


def with_pairs_near(network: Dataset, node: int, pairs: np.ndarray) -> Dataset:
    """For the layout: the far ends of these pairs come into view, ahead of a hub's neighbours."""
    own = np.flatnonzero((network.edges == node).any(axis=1))
    pairs = pairs[: LINK_NODES - 1]
    kept = np.delete(network.edges, own[LINK_NODES - 1 - len(pairs) :], axis=0)
    edges = simple_edges(np.concatenate([kept, pairs]), network.node_count)
    return replace(network, edges=edges, edge_labels=None, edge_weights=None)


def link_drawing(scene: Scene) -> None:
    assert scene.run
    node = scene.node
    (edges, non_edges) = held_out(scene.run, scene.fold)
    guesses = np.empty((0, 2), int)
    if node is not None and scene.seen:
        guesses = np.array(
            [(node, v) for v in likeliest_links(scene.run, scene.fold, node, 3).node]
        ).reshape(-1, 2)
    base = scene.dataset
    if node is not None and len(nearest_nodes(base, node, LINK_NODES)) < base.node_count:
        sampled = non_edges[(non_edges == node).any(axis=1)]
        base = with_pairs_near(base, node, np.concatenate([guesses, sampled]))
    styles = link_edges(edges, non_edges, guesses)
    marks = Marks(lit=guesses[:, 1].tolist(), edges=styles, layout_of=base, limit=LINK_NODES)
    paint = by_type(scene.graph)
    drawing = draw(scene.graph, paint, node, marks=marks)
    show_graph(
        drawing._replace(legend={"title": "Lines", "swatches": LINK_LEGEND}),
        "network",
        320,
        on_pick=select,
    )
    st.caption(neighbourhood(drawing, scene))


def link_table(scene: Scene) -> None:
    assert scene.run
    if scene.node is None:
        st.info("Click a node to see its likeliest missing links.")
        return
    table = likeliest_links(scene.run, scene.fold, scene.node)
    if names := scene.dataset.names.nodes:
        table["node"] = [f"{v} {names[v]}" for v in table.node]
    columns: dict[str, Any] = {
        "node": f"Likeliest link from {scene.node}",
        "score": st.column_config.NumberColumn("Score", format="%.2f"),
        "real": "A held-out edge",
    }
    st.dataframe(table, hide_index=True, row_height=28, column_config=columns)
    st.caption(
        "Of the nodes it was not shown an edge to. The score z · z′ ranks them, and is no "
        "probability. The top three are drawn in purple, dashed if held out, and their ends glow."
    )


def open_here(run: Run) -> None:
    adopt_settings(run)
    view.put(part="network")
    st.rerun()


def depth_sweep(dataset: Dataset, model: str, shared: dict[str, Any]) -> None:
    """The model and the settings chosen above, with one setting varied."""
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        over, values = sweep_controls(shared["task"], "network-")
        why = why_toggle(over, values)
        view.accept("beside")
        others = view.choose_several(
            "Beside",
            "beside",
            [name for name in neural_models(shared["task"]) if name != model],
            [],
            format_func=model_label,
            placeholder="More models",
            help="They get the same settings as the model above.",
        )
    plan = planned(dataset, [model, *others], over, values, why, **shared)
    start_button(row, "Run the sweep", plan)
    if runs := own_runs(plan.runs):
        sweep_results(runs, plan, why, open_here)
