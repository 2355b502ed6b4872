"""Browsing and searching a dataset's graphs, or a network's nodes."""

import math

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdw.datasets.dataset import Dataset
from mdw.datasets.search import MAX_QUERY, find_graphs, find_nodes
from mdw.figures.drawing import draw
from mdw.figures.paint import by_prediction
from mdw.tasks.targets import Target, target_of
from mdw.ui import view
from mdw.ui.components.graph import show_graph, show_thumbnail
from mdw.ui.components.target_picker import target_picker
from mdw.ui.components.widgets import notes, plain
from mdw.words import counted, first_few

PER_PAGE = 4


def gallery(dataset: Dataset) -> None:
    target = target_of(dataset, "node" if dataset.is_network else "graph")
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        text, column = search_box(dataset).strip(), target_picker(target, then=first_page)
    if dataset.is_network:
        whole_network(target, column, text)
    else:
        page_of_graphs(target, column, text, controls)
    controls.space("stretch")
    if controls.button("Train on it", icon=":material/model_training:"):
        view.go("train")
    notes([*dataset.notes, *filter(None, [dataset.origin.credit])])


def page_of_graphs(target: Target, column: int, text: str, controls: DeltaGenerator) -> None:
    dataset = target.dataset
    with controls:
        members = find_graphs(dataset, text) if text else browsed(target, column).tolist()
        page = page_picker(math.ceil(len(members) / PER_PAGE))
    if not members:
        st.info(f"No graph matches “{plain(text[:80])}”." if text else "No graph has this answer.")
    shown = members[(page - 1) * PER_PAGE : page * PER_PAGE]
    for slot, (place, index) in enumerate(zip(st.columns(PER_PAGE), shown)):
        with place:
            thumbnail(target, column, index, slot)


def page_picker(pages: int) -> int:
    if pages < 2:
        return 1
    label = f"Page, of {pages:,}"
    return view.number(label, "page", 1, pages, 1, width=140, help="Four graphs a page.")


def first_page(_: object) -> None:
    view.put(page=None)


def search_box(dataset: Dataset) -> str:
    named = dataset.names.nodes if dataset.is_network else dataset.names.graphs
    ways = ", ".join(["name"] * bool(named) + ["SMILES"] * bool(dataset.smiles))
    return view.text(
        "Find a node" if dataset.is_network else "Find a graph",
        "search",
        limit=MAX_QUERY,
        then=first_page,
        placeholder=f"Its {ways} or number" if ways else "Its number",
        icon=":material/search:",
        width=300,
        help="A part of a name will do, and a SMILES may be spelled in any way.",
    )


def browsed(target: Target, column: int) -> np.ndarray:
    """The graphs of one class or answer, or all of them in the order of their value."""

    def choose(label: str, key: str, options: dict[str, str], help: str) -> int:
        ids = list(options)
        more = {"format_func": options.get, "then": first_page, "width": 230, "help": help}
        return ids.index(view.choose(label, key, ids, None, st.selectbox, **more))

    if target.exclusive:
        classes = dict(zip(target.dataset.classes, target.names))
        chosen = choose("Browse the class", "class", classes, "The gallery shows this class.")
        return np.flatnonzero(target.values == chosen)
    values = target.values[:, column]
    if target.numeric:
        orders = {"high": "highest first", "low": "lowest first"}
        rising = choose("Browse", "order", orders, "By the target's value. Blanks come last.")
        return np.argsort(values if rising else -values, kind="stable")
    answers = {answer: answer for answer in ("yes", "no", "blank")}
    chosen = choose("Browse the answer", "answer", answers, "The gallery shows this answer.")
    return np.flatnonzero([values == 1, values == 0, np.isnan(values)][chosen])


def thumbnail(target: Target, column: int, index: int, slot: int) -> None:
    dataset = target.dataset
    graph = dataset.graph(index)
    drawing = show_thumbnail(graph, f"gallery-{slot}", 175, grows=0.7)
    name = dataset.names.graphs[index] if dataset.names.graphs else f"{graph.node_count} nodes"
    part = "" if len(drawing.nodes) == graph.node_count else f", {len(drawing.nodes)} shown"
    short = name if len(name) <= 22 else f"{name[:21]}…"
    with st.container(gap=None):
        label, about = plain(f"Graph {index}: {short}{part}"), f"Inspect {plain(name[:200])}."
        if st.button(label, icon=":material/search:", type="tertiary", help=about):
            view.go("inspect", graph=index, run=None)
        st.caption(plain(truth(target, index, column)))


def truth(target: Target, item: int, column: int) -> str:
    value = target.say_truth(item, column)
    subject = target.subject(column)
    return f"{subject}: {value or 'blank'}" if subject else value or "no class"


def whole_network(target: Target, column: int, text: str) -> None:
    network = target.dataset
    found = find_nodes(network, text)
    node = found[0] if found else None
    if text and node is None:
        st.info(f"No node matches “{plain(text[:80])}”.")
    if node is not None:
        names = [network.names.nodes[i] if network.names.nodes else f"Node {i}" for i in found[:7]]
        about = [f"{names[0]} has {counted(int(network.degrees[node]), 'neighbour')}"]
        about += [truth(target, node, column)] if network.has_targets else []
        others = f" Also matching: {first_few(names[1:], 5)}." if names[1:] else ""
        st.caption(plain(f"{'; '.join(about)}.{others}"))
    paint = by_prediction(target, column=column)
    show_graph(draw(network, paint, selected=node, numbered=False), "gallery-0", 260, grows=1)
