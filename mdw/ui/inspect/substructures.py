"""What a model has learned: one table of substructures, and those that the user asks about."""

from typing import Any

import streamlit as st

from mdw.api.runs import item_names
from mdw.errors import MDWError
from mdw.figures.computation import scene_drawing
from mdw.figures.drawing import HIGHLIGHT
from mdw.figures.importance import effect_words, found_words, substructure_drawing
from mdw.figures.paint import by_type
from mdw.figures.screen import Shown
from mdw.inspection.patterns import MOST_LETTERS, picked_pattern, read_smarts
from mdw.inspection.results import Substructure, Substructures
from mdw.inspection.scene import Scene
from mdw.inspection.substructures import (
    Survey,
    asked_substructures,
    leading_substructures,
    survey_of,
)
from mdw.tasks.targets import Contrast
from mdw.ui import view
from mdw.ui.components.graph import show_graph
from mdw.ui.components.on_screen import offer
from mdw.ui.components.widgets import plain
from mdw.words import counted, in_a_row

MAX_LISTED = 30
METHOD = (
    "A substructure's effect is the importance of its nodes, beyond that of as many typical nodes. "
    "Each graph is seen by the fold that held it out. The brackets hold a 95% interval. Strong and "
    "common ones come first. An effect shows what the model relies on, not a cause."
)


def substructures(scene: Scene) -> None:
    with st.container(gap="xxsmall"):
        try:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                column, smarts = class_picker(scene), smarts_box(scene)
                picked = node_picker(scene)
            survey = surveyed(scene)
        except MDWError as error:
            st.info(plain(str(error)))
            return
        assert scene.run
        key, contrast = (
            (scene.run.id, scene.run.summary.stamp, column),
            scene.target.towards(column),
        )
        found = leading(survey, contrast, key)
        try:
            rows = asked(scene, survey, contrast, smarts, picked, key) if smarts or picked else []
        except MDWError as error:
            st.warning(plain(str(error)))
            rows = []
        table(scene, found._replace(rows=rows + found.rows))


def surveyed(scene: Scene) -> Survey:
    assert scene.run
    bar = st.empty()

    def show(done: int, total: int) -> None:
        words = f"Finding each node's importance: {done:,} of {total:,} graphs. It is done once."
        bar.progress(done / total, words)

    survey = survey_of(scene.run, show)
    bar.empty()
    return survey


@st.cache_resource(max_entries=64, show_spinner=False)
def leading(_survey: Survey, _contrast: Contrast, key: tuple[Any, ...]) -> Substructures:
    return leading_substructures(_survey, _contrast)


@st.cache_resource(max_entries=64, show_spinner="Searching the graphs…")
def asked(
    _scene: Scene,
    _survey: Survey,
    _contrast: Contrast,
    smarts: str,
    picked: list[int],
    key: tuple[Any, ...],
) -> list[Substructure]:
    data = _scene.dataset
    patterns = {each: read_smarts(data, each) for each in smarts.split()}
    if picked:
        graph, *nodes = picked
        name = f"Like {'node' if len(nodes) == 1 else 'nodes'} {in_a_row(map(str, nodes))}"
        patterns[f"{name} of graph {graph}"] = picked_pattern(data.graph(graph), nodes)
    return asked_substructures(_survey, _contrast, patterns).rows


def class_picker(scene: Scene) -> int:
    if not scene.target.exclusive or scene.target.width <= 2:
        return scene.column
    names = scene.target.names
    return view.choose(
        "Class",
        "towards",
        range(len(names)),
        format_func=lambda c: f"Towards {names[c]}",
        label_visibility="collapsed",
        width=190,
    )


def smarts_box(scene: Scene) -> str:
    if not scene.dataset.is_molecular:
        return ""
    return view.text(
        "SMARTS",
        "smarts",
        limit=MOST_LETTERS,
        placeholder="Ask about a SMARTS, such as c[NH2]",
        label_visibility="collapsed",
    ).strip()


def node_picker(scene: Scene) -> list[int]:
    """A graph's number and then its picked nodes, or nothing. They stay while others are opened."""
    picked = [int(n) for n in view.get_list("picked") if n.isdecimal() and len(n) < 10]
    own = picked[1:] if picked[:1] == [scene.index] else []

    def toggle(node: int) -> None:
        nodes = sorted(set(own) ^ {node})
        view.put(picked=[scene.index, *nodes] if nodes else None)

    menu = st.popover("Pick nodes", icon=":material/ads_click:", key="picking", on_change="rerun")
    if menu.open:
        with menu, st.container(width=440, gap=None):
            paint = by_type(scene.graph)._replace(legend={"title": "Click nodes that are joined"})
            drawing = scene_drawing(scene, paint, marked=False)
            for node in (node for node in drawing.network.nodes if node["id"] in own):
                node |= {"borderWidth": 6, "color": node["color"] | {"border": HIGHLIGHT}}
            show_graph(drawing, "pick", 205, toggle)
    if picked[1:]:
        st.button("Clear", type="tertiary", on_click=lambda: view.put(picked=None))
    return picked if picked[1:] else []


def table(scene: Scene, found: Substructures) -> None:
    if not found.rows:
        st.info(f"No neighbourhood is common in these {found.searched:,} held-out graphs.")
        return
    with st.container(key="substructures", gap="xxsmall"):
        for i, row in enumerate(found.rows):
            with st.container(
                horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False
            ):
                with st.container(width=120):
                    if row.example:
                        show_graph(substructure_drawing(row), f"substructure-{i}", 76)
                colour = "red" if row.effect > 0 else "blue" if row.effect < 0 else "gray"
                effect = plain(effect_words(row, found.contrast))
                st.markdown(
                    f":small[**{plain(row.name)}**]  \n:small[:{colour}[{effect}]]", width="stretch"
                )
                if row.places:
                    graphs_menu(scene, row, f"places-{i}")
    st.caption(f"By their nodes' importance, in {found.searched:,} held-out graphs.", help=METHOD)
    offer("Substructures", lambda: shown(scene, found))


def shown(scene: Scene, found: Substructures) -> Shown:
    drawings = tuple(
        (f"{row.name}: {found_words(row, found.contrast)}", substructure_drawing(row))
        for row in found.rows
        if row.example
    )
    title = f"Substructures of {scene.dataset.name}"
    return Shown(title, found.table().drop(columns="found_in"), drawings=drawings)


def graphs_menu(scene: Scene, row: Substructure, key: str) -> None:
    """The graphs that have it, the strongest first. One opens on its most important node."""
    nodes = {graph: int(own[0]) for graph, own in row.places[:MAX_LISTED]}
    names = dict(zip(nodes, item_names(scene.dataset, list(nodes))))

    def go_to() -> None:
        if (graph := st.session_state[key]) is not None:
            view.put(graph=graph, node=nodes[graph], edits=None)
            st.session_state[key] = None

    with st.popover(counted(len(row.places), "graph"), type="tertiary", width=125):
        st.pills(
            f"Open one of the {MAX_LISTED} strongest" if row.places[MAX_LISTED:] else "Open one",
            list(nodes),
            format_func=lambda graph: plain(names[graph][:30]),
            key=key,
            on_change=go_to,
        )
