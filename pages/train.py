import streamlit as st

from mdw.api.planning import plan_training
from mdw.ui import view
from mdw.ui.components.baselines import with_quick_baselines
from mdw.ui.components.dataset_picker import dataset_picker, open_graphs
from mdw.ui.components.progress import start_button
from mdw.ui.components.results import other_settings_note, results
from mdw.ui.components.run_list import run_list
from mdw.ui.components.run_picker import open_runs, own_runs
from mdw.ui.components.settings import model_picker, settings_row
from mdw.ui.components.widgets import mistakes_as_sentences

with (top := st.container(horizontal=True, vertical_alignment="bottom", gap="medium")):
    st.title("Train", width="content")
    source = dataset_picker()
controls = st.container(horizontal=True, vertical_alignment="bottom")

asked_for, models = [], None
with mistakes_as_sentences():  # stored runs open even when their dataset has gone
    dataset = open_graphs(source)
    with top:
        models = model_picker(data=[dataset])
    with controls:
        values = settings_row(["layers", "epochs", "folds"], [dataset], models)
    plan = plan_training(dataset, models, **values)
    if ids := start_button(controls, "Train", with_quick_baselines(plan)):
        view.put(runs=ids[: len(models)], run=None)
    asked_for = plan.runs

if runs := open_runs(view.get_list("runs")):
    other_settings_note(runs, asked_for)
else:
    runs = own_runs(asked_for)

if runs:
    results(runs)
elif asked_for or models == []:
    st.info(
        "Choose models and press **Train**. Curves appear here as they learn, then each model's "
        "score on graphs it has never seen. You can leave the page meanwhile.",
        icon=":material/model_training:",
    )
run_list()
