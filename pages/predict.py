import streamlit as st

from mdw.analysis.summary import score_sentence
from mdw.config import make_settings
from mdw.ui import access, view
from mdw.ui.data import dataset_picker, open_graphs
from mdw.ui.inspector.scene import all_runs, run_picker
from mdw.ui.predicting import explanation, new_graphs, prediction_table
from mdw.ui.progress import start_button, watch

controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with controls:
    st.title("Predict", width="content")
    run = run_picker(
        [run for run in all_runs() if run.settings.task == "graph"], without="No run yet"
    )
    source = "" if run else dataset_picker(width=190)

if run is None:
    dataset = open_graphs(source)
    st.info("Score new molecules or graphs with a trained model. Choose a run, or train one now.")
    with st.container(horizontal=True, vertical_alignment="center"):
        started = start_button("Train MDW-GCN", [(dataset, make_settings(seed=access.own_seed()))])
    if ids := started():
        view.put(run=ids[0])
        st.rerun()
elif run.status != "done":
    st.info("A prediction is the mean of all fold models, so it waits for the last of them.")
    watch([run], lambda: None)
else:
    st.caption(
        f"Its {run.settings.folds} fold models vote. {score_sentence(run)} On data unlike its own "
        "it will do worse."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        new = new_graphs(run)
        rows = prediction_table(run, new) if new else []
    with right:
        if new and rows:
            explanation(run, new, rows)
