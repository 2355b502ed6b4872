import streamlit as st

from mdw.config import MODELS, make_settings, usual_settings
from mdw.runs.store import run_for
from mdw.ui import view
from mdw.ui.data import network_picker, open_network
from mdw.ui.networks import NETWORKS, depth_sweep, explore
from mdw.ui.progress import readable, start_button, watch
from mdw.ui.results import curves, score_line
from mdw.ui.settings import MODEL_HELP, settings_row
from mdw.ui.widgets import plain

TASKS = {"node": "Classify nodes", "link": "Predict links"}

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    st.title("Nodes & links", width="content")
    source = network_picker()
dataset = open_network(source)
with controls:
    task = view.choose(
        "Task",
        "task",
        list(TASKS) if dataset.classes else ["link"],
        format_func=TASKS.get,
        width=160,
        help="Without node classes, only links can be predicted.",
    )
    model = view.choose(
        "Model",
        "model",
        NETWORKS,
        "gcn",
        format_func=lambda name: MODELS[name].label,
        width=150,
        help=MODEL_HELP,
    )
    values, device = settings_row([], usual=usual_settings(task, model))
    wanted = [(dataset, make_settings(model=model, task=task, **values))]
    started = start_button("Train", wanted, device)
started()
st.caption(
    plain(
        f"{dataset.name}: {dataset.node_count:,} nodes, {len(dataset.edges):,} edges. "
        f"{dataset.description} {dataset.credit}"
    )
)
runs = readable([run_for(*wanted[0])])
if runs:
    watch(runs, lambda: score_line(runs[0]), each_fold=True)


def learning() -> None:
    if runs:
        watch(runs, lambda: curves(runs), bar=False)
    else:
        st.info("Press **Train** to see the curves.")


def network() -> None:
    if runs and runs[0].active and not runs[0].finished():
        learning()
    else:
        explore(dataset, runs[0] if runs else None)


view.tabs(
    "part",
    {
        "Network": network,
        "Curves": learning,
        "Depth": lambda: depth_sweep(dataset, {"task": task, "seed": values["seed"]}, device),
    },
)
