import streamlit as st

from mdw.api.planning import plan_training
from mdw.ui import view
from mdw.ui.components.baselines import stored_baselines, with_quick_baselines
from mdw.ui.components.dataset_picker import network_picker, open_network
from mdw.ui.components.progress import start_button, watch
from mdw.ui.components.results import score_line
from mdw.ui.components.run_picker import own_runs
from mdw.ui.components.settings import MODEL_HELP, settings_row
from mdw.ui.components.widgets import plain
from mdw.ui.models import model_label
from mdw.ui.nodes import depth_sweep, learning, network, neural_models

TASKS = {"node": "Predict nodes", "link": "Predict links"}

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    st.title("Nodes & links", width="content")
    source = network_picker()
dataset = open_network(source)
with controls:
    task = view.choose(
        "Task",
        "task",
        list(TASKS) if dataset.has_targets else ["link"],
        format_func=TASKS.get,
        width=160,
        help="If the nodes have no class or value, only links can be predicted.",
    )
    model = view.choose(
        "Model",
        "model",
        neural_models(task),
        "gcn",
        format_func=model_label,
        width=150,
        help=MODEL_HELP,
    )
    values = settings_row([], [dataset], [model], task)
plan = plan_training(dataset, [model], **values)
start_button(controls, "Train", with_quick_baselines(plan))
st.caption(
    plain(
        f"{dataset.name}: {dataset.node_count:,} nodes, {len(dataset.edges):,} edges. "
        f"{dataset.origin.description} {dataset.origin.credit}"
    )
)
runs = own_runs(plan.runs)
baselines = stored_baselines(runs)
if runs:
    view.remember(run=runs[0].id)  # Inspect opens on it
    watch(runs + baselines, lambda: score_line(runs[0], baselines), each_fold=True)

view.tabs(
    "part",
    {
        "network": lambda: network(dataset, runs),
        "curves": lambda: learning(runs, baselines),
        "depth": lambda: depth_sweep(dataset, model, values),
    },
    {"network": "Network", "curves": "Curves", "depth": "Depth"},
)
