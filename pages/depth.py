import streamlit as st

from mdw.analysis.depth import sweep
from mdw.config import DEPTHS, MODELS
from mdw.runs.store import run_for
from mdw.ui import view
from mdw.ui.comparing import export_button
from mdw.ui.data import dataset_picker, open_graphs
from mdw.ui.depth import curve, explanation
from mdw.ui.progress import readable, start_button, watch
from mdw.ui.settings import model_picker, settings_row

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.title("Depth", width="content")
    source = dataset_picker(width=190)
    models = model_picker([name for name in MODELS if MODELS[name].uses("layers")])
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    depths = view.choose_several(
        "Depths",
        "depths",
        [*range(1, 17), 24, 32],
        DEPTHS,
        help="Each is one run for each model.",
    )
    values, device = settings_row(["epochs", "folds"], without=["layers"])

dataset = open_graphs(source)
wanted = [(dataset, settings) for settings in sweep(models, depths, **values)]
with controls:
    started = start_button("Run the sweep", wanted, device)
started()
runs = readable([run_for(*request) for request in wanted])


if len(runs) < len(wanted) or not wanted:
    stored = f" {len(runs)} of its {len(wanted)} runs are stored, and are reused." if runs else ""
    st.info(
        "Does accuracy fall as a network gets deeper? Choose models and depths, and press **Run "
        f"the sweep**.{stored}",
        icon=":material/stacks:",
    )
if runs:
    with controls:
        export_button(runs if len(runs) == len(wanted) else [])
    watch(runs, lambda: curve(runs, depths))
    explanation(runs)
