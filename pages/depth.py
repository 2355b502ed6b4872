import streamlit as st

from mdw.analysis.depth import depth_table, sweep
from mdw.config import DEPTHS
from mdw.figures.training import depth_curve
from mdw.runs.store import run_for
from mdw.ui import view
from mdw.ui.data import dataset_picker, open_dataset
from mdw.ui.progress import readable, start_button, watch
from mdw.ui.settings import model_picker, settings_row
from mdw.ui.widgets import chart

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.title("Depth", width="content")
    source = dataset_picker(width=190)
    models = model_picker()
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    depths = view.choose_several(
        "Depths",
        "depths",
        [*range(1, 17), 24, 32],
        DEPTHS,
        pills=False,
        help="Each is one run for each model.",
    )
    values, device = settings_row(["epochs", "folds"], without=["layers"])

dataset = open_dataset(source)
wanted = [(dataset, settings) for settings in sweep(models, depths, **values)]
with controls:
    started = start_button("Run the sweep", wanted, device)
started()
runs = readable([run_for(*request) for request in wanted])


def curve() -> None:
    if clicked := st.session_state.pop("clicked-run", None):
        view.go("train", runs=clicked, run=clicked)
    table = depth_table(runs)
    chart(
        depth_curve(table, depths, dataset.name, dataset.majority_rate),
        "depth",
        "Each point is a run: click it to open it. The band is ± one SD between folds (one "
        "standard error for a single fold). Hollow points are unfinished, and will move.",
        on_click=lambda point: st.session_state.update(
            {"clicked-run": point.get("customdata", [None])[0]}
        ),
    )


if len(runs) < len(wanted) or not wanted:
    stored = f" {len(runs)} of its {len(wanted)} runs are stored, and are reused." if runs else ""
    st.info(
        "Does accuracy fall as a network gets deeper? Choose models and depths, and press **Run "
        f"the sweep**.{stored}",
        icon=":material/stacks:",
    )
if runs:
    watch(runs, curve)
