"""Home's playground: its knobs, and the model that learns below them."""

from concurrent.futures import Future, wait
from typing import Any

import streamlit as st

from mdw.api.planning import is_compiled
from mdw.config.settings import Settings, make_settings
from mdw.datasets.dataset import Dataset
from mdw.figures.drawing import Drawing, draw
from mdw.figures.paint import by_type
from mdw.figures.playground import Losses, animation, loss_chart
from mdw.figures.scripts import asset, script, styles
from mdw.teaching.playground.sample import (
    LAYERS,
    POWERS,
    Recording,
    Sample,
    sample_of,
    settings_for,
)
from mdw.ui import view
from mdw.ui.workers import recorder
from mdw.words import counted

HEIGHT = 300  # of the drawing
PATIENCE = 1.5  # seconds for which a page waits for new frames before it shows that it does


def knobs() -> tuple[int, float, bool]:
    """They have keys of their own, so that playing changes nothing on Train."""
    usual = make_settings()
    layers = view.switch(
        "Layers",
        "play-layers",
        LAYERS,
        usual.layers,
        help="Rounds of message passing: how many steps away a node can see.",
    )
    power = view.switch(
        "Degree power",
        "play-power",
        POWERS,
        usual.power,
        format_func="{:g}".format,
        help="A neighbour counts (1 + degree) to this power. 1 is MDW-GCN; 0 counts all alike.",
    )
    fusion = view.switch(
        "Fusion",
        "play-fusion",
        ("on", "off"),
        help="Weigh each layer of each node by how well it agrees with all layers together. "
        "Off, with degree power 0, the model is GIN.",
    )
    return layers, power, fusion == "on"


def playground(dataset: Dataset, layers: int, power: float, fusion: bool) -> None:
    if (sample := sample_of(dataset)) is None:
        show(dataset, 0, "Graph 0", "These graphs are too large to train while you watch.")
        return
    settings = settings_for(dataset, layers, power, fusion)
    example = int(sample.numbers[sample.example])
    title = f"Held-out graph {example}"
    future = recorder().request(sample, settings)
    if not wait([future], PATIENCE if recorder().warm else 0).done:
        show(dataset, example, title, why_waiting())
        rerun_when_done(future)
        return

    recording = recorder().result(future)
    name = str(hash((sample.key, settings)))
    frames = frames_of(name, sample, settings, recording, drawing_of(dataset, example))
    loss = loss_chart(*with_ghost(name, dataset.name, settings, recording))
    show(dataset, example, title, provenance(dataset, sample), id=name, animation=frames, loss=loss)


def drawing_of(dataset: Dataset, index: int) -> Drawing:
    graph = dataset.graph(index)
    drawing = draw(graph, by_type(graph), numbered=False)
    if len(drawing.nodes) < graph.node_count:
        drawing.legend["note"] = f"{len(drawing.nodes)} of its {graph.node_count:,} nodes"
    return drawing


@st.cache_resource(max_entries=64, show_spinner=False)
def frames_of(
    name: str, _sample: Sample, _settings: Settings, _recording: Recording, _drawing: Drawing
) -> dict[str, Any]:
    return animation(_sample, _settings, _recording, _drawing)


def show(dataset: Dataset, example: int, title: str, status: str, **frames: Any) -> None:
    component = st.components.v2.component(
        "mdw_playground",
        html=asset("playground.html"),
        js=script("graph", "frames", "playground", entry="renderPlayground"),
        css=styles() + asset("playground.css"),
    )
    drawing = drawing_of(dataset, example).data | {"height": HEIGHT}
    component(
        key="playground", data={"drawing": drawing, "title": title, "status": status, **frames}
    )


def why_waiting() -> str:
    if not is_compiled():
        return (
            "The engine is being compiled for this machine. That happens once, and takes a minute."
        )
    return "Training…" if recorder().warm else "Starting the engine…"


def provenance(dataset: Dataset, sample: Sample) -> str:
    graphs = f"all {len(dataset):,}"
    if len(sample.dataset) < len(dataset):
        graphs = f"a sample of {len(sample.dataset)} of the {len(dataset):,}"
    return f"Real training, replayed: one fold of {graphs} graphs in {dataset.name}. Not stored."


@st.fragment(run_every=0.3)
def rerun_when_done(future: Future[Recording]) -> None:
    if future.done():
        st.rerun()


def with_ghost(
    name: str, dataset: str, settings: Settings, recording: Recording
) -> tuple[Losses, Losses | None]:
    """These losses, and the last others that this person saw, named by what was different."""
    knobs = [
        dataset,
        counted(settings.layers, "layer"),
        f"power {settings.power:g}",
        f"fusion {'on' if settings.fusion else 'off'}",
    ]
    now = Losses("", recording.history.train_loss, recording.history.validation_loss)
    last_name, last_knobs, last, ghost = st.session_state.get("last-played", (name, [], None, None))
    if last_name != name:
        ghost = last._replace(label=", ".join(a for a, b in zip(last_knobs, knobs) if a != b))
    st.session_state["last-played"] = name, knobs, now, ghost
    return now, ghost
