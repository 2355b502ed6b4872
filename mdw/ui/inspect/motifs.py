"""The tab on what a model has learned: neighbourhoods, drawn as small graphs."""

from typing import Any

import streamlit as st

from mdw.api.runs import item_names
from mdw.figures.motifs import motif_drawing
from mdw.inspection.motifs import decisive_motifs, switching_on
from mdw.inspection.results import SHOWN, Motif, Motifs
from mdw.inspection.scene import Scene
from mdw.tasks.targets import Contrast
from mdw.ui import view
from mdw.ui.components.graph import show_graph
from mdw.ui.components.widgets import plain
from mdw.words import counted

INNER = "inner-"
MAX_LISTED = 30
RANKING = "Ranked by the mean times √graphs, so strong and common ones come first."


def unit_id(unit: int, inner: bool) -> str:
    return f"{INNER if inner else ''}{unit}"


@st.cache_resource(max_entries=64, show_spinner="Sorting the nodes by their neighbourhoods…")
def found(_scene: Scene, _contrast: Contrast, unit: str, key: tuple[Any, ...]) -> Motifs:
    assert _scene.run
    if not unit:
        return decisive_motifs(_scene.run, _scene.layer, _contrast, _scene.epoch)
    number, inner = int(unit.removeprefix(INNER)), unit.startswith(INNER)
    return switching_on(_scene.model, _scene.dataset, _scene.layer, number, inner)


def subject_picker(scene: Scene) -> tuple[str, int]:
    """A unit, or "" for the whole layer; and the output that the layer pushes towards."""
    has_mlp = hasattr(scene.model.network.layers[scene.layer - 1], "linear2")
    names = {"all": f"Layer {scene.layer} as a whole"} | {
        unit_id(unit, inner): f"{'Inner unit' if inner else 'Unit'} {unit} of layer {scene.layer}"
        for inner in (False, True)[: 1 + has_mlp]
        for unit in range(scene.settings.hidden)
    }
    quiet: dict[str, Any] = {"label_visibility": "collapsed", "width": 220}
    unit = view.choose("Unit", "unit", list(names), format_func=names.get, **quiet)
    if unit != "all" or not scene.target.exclusive or scene.target.width <= 2:
        return "" if unit == "all" else unit, scene.column
    classes = scene.target.names
    return "", view.choose(
        "Class", "towards", range(len(classes)), format_func=classes.__getitem__, **quiet
    )


def places_menu(scene: Scene, motif: Motif, label: str, key: str) -> None:
    """The graphs that have it, the strongest first."""
    centres = dict(motif.places[::-1].tolist())
    graphs = list(dict.fromkeys(motif.places[:, 0].tolist()))[:MAX_LISTED]
    names = dict(zip(graphs, item_names(scene.dataset, graphs)))

    def go_to() -> None:
        if (graph := st.session_state[key]) is not None:
            view.put(graph=graph, node=centres[graph], edits=None)
            st.session_state[key] = None

    with st.popover(label, width="stretch", type="tertiary"):
        first = f"; these are the {MAX_LISTED} strongest" if motif.graphs > MAX_LISTED else ""
        st.pills(
            f"At {counted(len(motif.places), 'node')} in {counted(motif.graphs, 'graph')}{first}",
            graphs,
            format_func=lambda graph: plain(names[graph][:30]),
            key=key,
            on_change=go_to,
        )


def cards(scene: Scene, title: str, motifs: list[Motif], key: str, by_fold: bool) -> None:
    heading, *places = st.columns([2, *[3] * SHOWN], gap="xsmall", vertical_alignment="center")
    heading.markdown(f":small[{title}]")
    if not motifs:
        places[0].caption("None.")
    for i, (place, motif) in enumerate(zip(places, motifs)):
        with place, st.container(gap=None):
            drawing = motif_drawing(scene.dataset, motif, scene.layer, scene.model.encoding)
            show_graph(drawing, f"{key}-{i}", 90)
            agree = f" · {motif.agreeing}/{motif.folds}" if by_fold and motif.folds > 1 else ""
            label = f":small[**{motif.mean:+.2g}** · {len(motif.places):,}×{agree}]"
            places_menu(scene, motif, label, f"places-{key}-{i}")


def learned(scene: Scene) -> None:
    with st.container(gap="xxsmall"):
        neighbourhoods(scene)


def neighbourhoods(scene: Scene) -> None:
    run = scene.run
    assert run
    with st.container(horizontal=True):
        unit, column = subject_picker(scene)
    contrast = scene.target.towards(column)
    key = run.id, run.summary.stamp, scene.layer, scene.epoch, scene.fold if unit else None, column
    motifs = found(scene, contrast, unit, key)
    reach = f"All within {counted(scene.layer, 'step')} of the ringed node"
    reach += ", with degrees" if scene.model.encoding.degrees else ""
    if not motifs.high + motifs.low:
        silent = ", or this unit is never on" if unit else ""
        st.info(
            f"No neighbourhood of {counted(scene.layer, 'step')} is in {motifs.least} or more of "
            f"the {motifs.searched:,} graphs{silent}. Try an earlier layer."
        )
    elif unit:
        cards(scene, "Switched on most by", motifs.high[:SHOWN], "high", False)
        if motifs.high[SHOWN:]:
            cards(scene, "Then by", motifs.high[SHOWN:], "low", False)
        st.caption(
            f"{reach}: the unit's mean value · count in {motifs.searched:,} graphs. Each fold "
            f"learns its own units, so folds can't be compared; this is fold {scene.fold}'s."
        )
    else:
        cards(scene, f"Towards **{plain(contrast.high)}**", motifs.high, "high", True)
        cards(scene, f"Towards **{plain(contrast.low)}**", motifs.low, "low", True)
        st.caption(f"{reach}: {reading(scene, motifs)}", help=RANKING)


def reading(scene: Scene, motifs: Motifs) -> str:
    shown = motifs.high + motifs.low
    last = "" if scene.settings.reads_all else " (of the last layer, the only one read)"
    words = f"mean contribution{last} · count in {motifs.searched:,} held-out graphs"
    if max(motif.folds for motif in shown) < 2:
        return f"{words}. One fold can't show whether another training would agree."
    agreed = sum(motif.agreeing == motif.folds > 1 for motif in shown)
    return f"{words} · folds that agree on the sign. They all agree on {agreed} of {len(shown)}."
