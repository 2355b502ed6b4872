import streamlit as st

from mdw.config import make_settings
from mdw.runs.store import run_for
from mdw.ui import view
from mdw.ui.data import dataset_picker, open_graphs
from mdw.ui.progress import readable, start_button, watch
from mdw.ui.results import curves, details, open_runs, run_list, score_cards
from mdw.ui.settings import model_picker, settings_row
from mdw.ui.widgets import mistakes_as_sentences, preload_charts

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.title("Train", width="content")
    source = dataset_picker(width=190)
    models = model_picker()
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    values, device = settings_row(["layers", "epochs", "folds"])

stored = []
with mistakes_as_sentences():  # stored runs open even when their dataset has gone
    dataset = open_graphs(source)
    wanted = [(dataset, make_settings(model=model, **values)) for model in models]
    stored = readable([run_for(*request) for request in wanted])
    with controls:
        started = start_button("Train", wanted, device)
    if ids := started():
        view.put(runs=ids, run=None)

runs = open_runs(view.get_list("runs")) or stored


def results() -> None:
    score_cards(runs)
    curves(runs)


if runs:
    watch(runs, results)
    with mistakes_as_sentences():
        details(runs)
else:
    st.info(
        "Choose models and press **Train**. Curves appear here as they learn, then each model's "
        "accuracy on graphs it has never seen. You can leave the page meanwhile.",
        icon=":material/model_training:",
    )
run_list()
preload_charts()
