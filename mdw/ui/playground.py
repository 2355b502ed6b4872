"""Home's playground: its knobs, and the three views below them."""

from concurrent.futures import Future, wait
from typing import Any

import streamlit as st

from mdw.api.planning import is_compiled
from mdw.api.runs import identity
from mdw.config.settings import Settings, make_settings
from mdw.datasets.dataset import Dataset
from mdw.figures.playground import Losses, animation, graph_views, loss_chart
from mdw.figures.scripts import asset, script
from mdw.teaching.playground.sample import (
    LAYERS,
    POWERS,
    Recording,
    Sample,
    sample_of,
    settings_for,
)
from mdw.teaching.playground.wording import nouns_of
from mdw.ui import view
from mdw.ui.workers import recorder
from mdw.words import counted

HUBS = "generated-hubs"
PATIENCE = 1.5  # seconds for which a page waits for new frames before it shows that it does
STYLE = """<style>
.st-key-task h1 { padding: 0; line-height: 1.1; }
.st-key-task [data-testid=stMarkdown] p { line-height: 1.2; }
@media (min-width: 1021px) {
  .st-key-task { flex-wrap: nowrap; }
  .st-key-task > :nth-child(1) { flex: 0 1 auto; }
  .st-key-task > :nth-child(2) { flex: 1 0 225px; }
  .st-key-task > :nth-child(n + 3) { flex: none; }
}
@media (min-width: 1500px) and (min-height: 800px) { .st-key-task, .st-key-knobs { zoom: 1.15; } }
@media (min-width: 1800px) and (min-height: 920px) { .st-key-task, .st-key-knobs { zoom: 1.4; } }
[data-testid=stMainBlockContainer] > [data-testid=stVerticalBlock] { gap: 0.5rem; }
div:has(> .st-key-unseen):not(:has([data-testid=stElementContainer])) { display: none; }
</style>"""


def hubs_button(source: str) -> None:
    """Molecules have no hubs. On the hubs, the same button leads back."""
    if source != HUBS:
        label, other = "Show a graph with hubs", HUBS
        st.session_state["before-hubs"] = source
    elif other := st.session_state.get("before-hubs", ""):
        label = "Back from the hubs"
    else:
        return
    about = "A hub is a node with very many neighbours. These graphs are generated."
    st.button(label, icon=":material/hub:", help=about, on_click=lambda: view.put(dataset=other))


def knobs() -> tuple[int, float, bool]:
    """They have keys of their own, so that playing changes nothing on Train."""
    usual = make_settings()
    power = view.switch(
        "Degree weights",
        "play-power",
        list(POWERS),
        usual.power,
        format_func=POWERS.get,
        help="A node's degree is its number of neighbours. Its messages count (1 + degree) times, "
        "raised to the power −1, 0, 0.5, 1 or 2.",
    )
    fusion = view.switch(
        "Fusion",
        "play-fusion",
        ("on", "off"),
        help="Count each layer of each node by how well it agrees with all layers together.",
    )
    layers = view.switch(
        "Layers",
        "play-layers",
        LAYERS,
        usual.layers,
        help="Rounds of messages: from how many steps away a node can hear.",
    )
    return layers, power, fusion == "on"


def training(dataset: Dataset, layers: int, power: float, fusion: bool) -> dict[str, Any]:
    """The graph, and once they are recorded, the frames of a model that learns about it."""
    settings = settings_for(dataset, layers, power, fusion)
    sample = sample_of(dataset)
    example = int(sample.numbers[sample.example]) if sample else 0
    name = str(hash((identity(dataset), sample and sample.key, settings)))
    graph = graph_of(name, dataset, example, settings)
    shown = {"id": name, "graph": graph}
    if sample is None:
        return shown | {"status": "These graphs are too large to train while you watch."}
    future = recorder().request(sample, settings)
    if not wait([future], PATIENCE if recorder().warm else 0).done:
        rerun_when_done(future)
        return shown | {"status": why_waiting()}
    recording = recorder().result(future)
    drawn = [node["id"] for node in graph["drawing"]["nodes"]]
    return shown | {
        "status": provenance(dataset, sample),
        "animation": frames_of(name, sample, settings, recording, drawn),
        "loss": loss_chart(sample, *with_ghost(name, dataset.name, settings, recording)),
    }


@st.cache_resource(max_entries=64, show_spinner=False)
def graph_of(name: str, _dataset: Dataset, _example: int, _settings: Settings) -> dict[str, Any]:
    return graph_views(_dataset.graph(_example), _settings)


@st.cache_resource(max_entries=64, show_spinner=False)
def frames_of(
    name: str, _sample: Sample, _settings: Settings, _recording: Recording, _drawn: list[int]
) -> dict[str, Any]:
    return animation(_sample, _settings, _recording, _drawn)


def show(data: dict[str, Any]) -> bool:
    """True if the button under the depth chart has been pressed."""
    component = st.components.v2.component(
        "mdw_playground",
        html=asset("playground.html"),
        js=script("graph", "frames", "three_views", "playground", entry="renderPlayground"),
        css=asset("graph.css") + asset("playground.css"),
    )
    return bool(component(key="playground", data=data, on_train_change=lambda: None).get("train"))


def why_waiting() -> str:
    if not is_compiled():
        return (
            "The engine is being compiled for this machine. That happens once, and takes a minute."
        )
    return "Training…" if recorder().warm else "Starting the engine…"


def provenance(dataset: Dataset, sample: Sample) -> str:
    graph = nouns_of(dataset).graph
    if len(sample.dataset) < len(dataset):
        return f"It uses {len(sample.dataset)} of the {counted(len(dataset), graph)}."
    return f"Each pass studies {graph}s with known answers."


@st.fragment(run_every=0.3)
def rerun_when_done(future: Future) -> None:
    if future.done():
        st.rerun()


def with_ghost(
    name: str, dataset: str, settings: Settings, recording: Recording
) -> tuple[Losses, Losses | None]:
    """These losses, and the last others that this person saw, named by what was different."""
    knobs = [
        dataset,
        counted(settings.layers, "layer"),
        f"weights {POWERS[settings.power]}",
        f"fusion {'on' if settings.fusion else 'off'}",
    ]
    now = Losses("", recording.history.train_loss, recording.history.validation_loss)
    last_name, last_knobs, last, ghost = st.session_state.get("last-played", (name, [], None, None))
    if last_name != name:
        ghost = last._replace(label=", ".join(a for a, b in zip(last_knobs, knobs) if a != b))
    st.session_state["last-played"] = name, knobs, now, ghost
    return now, ghost
