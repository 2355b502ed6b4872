import streamlit as st

from mdw.prediction.predictor import predictor_of
from mdw.ui import view
from mdw.ui.components.dataset_picker import dataset_picker, open_graphs
from mdw.ui.components.progress import offer_first_run, watch
from mdw.ui.components.run_picker import all_runs, run_picker, settle_best_run
from mdw.ui.components.widgets import heading, mistakes_as_sentences, plain
from mdw.ui.predict import (
    better_baseline,
    model_upload,
    new_graphs,
    opened_model,
    results,
    save_button,
)
from mdw.words import counted

with heading("Predict"):
    controls = st.container(horizontal=True, vertical_alignment="bottom", width="content")
    model_upload()

model = None
if file := view.get("model-file"):
    model = opened_model(file, controls)
else:
    runs = [run for run in all_runs() if run.settings.task == "graph"]
    settle_best_run(runs)
    with controls:
        run = run_picker(runs, without="No run chosen")
        source = "" if run else dataset_picker()
    if run is None:
        dataset = open_graphs(source)
        st.info(
            "Type SMILES or upload a file, and a trained model scores each molecule or graph and "
            "draws why. Choose a run above, or train a model now.",
            icon=":material/science:",
        )
        offer_first_run(dataset)
    elif run.status != "done":
        st.info("A prediction is the mean of all fold models, so it waits for the last of them.")
        watch([run], lambda: None)
    else:
        model = predictor_of(run)
        with controls:
            save_button(run)

if model:
    answer = st.container()
    left, right = st.columns([4, 3], gap="medium")
    with left, st.container(gap="xsmall"):
        with st.container(gap="xsmall"), mistakes_as_sentences():
            if new := new_graphs(model):
                results(model, new, answer, right)
        folds = counted(model.settings.folds, "fold model")
        st.caption(plain(f"{model.settings.spec.label}, the mean of {folds}. {model.score}"))
        if model.run:
            better_baseline(model.run, runs)
