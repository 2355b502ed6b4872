import streamlit as st

from mdw.analysis.seeds import seed_table
from mdw.config import MAIN_MODELS, make_settings
from mdw.figures.seeds import seed_chart
from mdw.runs.store import list_runs
from mdw.ui import access, view
from mdw.ui.data import dataset_picker, open_dataset
from mdw.ui.progress import readable, start_button
from mdw.ui.sharing import class_link, class_seeds
from mdw.ui.widgets import chart

controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with controls:
    st.title("Class", width="content")
    source = dataset_picker(width=190)
dataset = open_dataset(source)
with controls:
    wanted = [(dataset, make_settings(model=m, seed=access.own_seed())) for m in MAIN_MODELS]
    started = start_button(f"Train with my seed, {access.own_seed()}", wanted)
if ids := started():
    view.go("train", runs=ids)

st.markdown(
    "Everybody runs the same experiment, each with a seed of their own. Is the gap between two "
    "models larger than the gap between you and your neighbour?"
)
if access.is_teacher():
    st.code(class_link(), language=None)


@st.fragment(run_every=5)
def results() -> None:
    runs = [run for run in readable(list_runs()) if run.record.fingerprint == dataset.fingerprint]
    table = seed_table(runs, class_seeds())
    if table.empty:
        st.info("Nobody has finished a run on this dataset yet. Results appear as they arrive.")
        return
    figure = seed_chart(table, access.own_seed(), dataset.name, dataset.majority_rate)
    chart(
        figure,
        "class",
        "One dot for each person's finished run; yours is ringed. Beside each name: the mean ± "
        "SD between people.",
    )


results()
