import streamlit as st

from mdw.api.planning import plan_comparison
from mdw.config.limits import MAX_REPEATS
from mdw.ui import view
from mdw.ui.compare.controls import chosen_sources, own_folds
from mdw.ui.compare.results import results
from mdw.ui.components.dataset_picker import open_dataset, task_picker
from mdw.ui.components.graph import show_examples
from mdw.ui.components.progress import start_button
from mdw.ui.components.run_picker import has_all
from mdw.ui.components.settings import model_picker, settings_row
from mdw.ui.components.unfinished import offer_unfinished
from mdw.ui.components.widgets import heading

top = heading("Compare")
controls = st.container(horizontal=True, vertical_alignment="bottom")
with top:
    sources = chosen_sources()
datasets = [open_dataset(source) for source in sources]
with top:
    task = task_picker(datasets)
    models = model_picker(data=datasets, task=task)
datasets, supplied = own_folds(controls, datasets, task)

with controls:
    repeats = view.number(
        "Repeats",
        "repeats",
        1,
        MAX_REPEATS,
        1,
        width=125,
        help="Cross-validations, each with the next seed.",
    )
    # Uploaded folds are the split, so no other can be chosen beside them.
    hidden = ["split"] if supplied else []
    values = settings_row(["folds"], datasets, models, task, hidden)

plan = plan_comparison(datasets, models, repeats, **values)
start_button(controls, "Compare", plan)
offer_unfinished(plan)

if has_all(plan):
    runs = plan.runs
    if supplied:
        view.pin(**{"folds-of": runs[0].id})  # a link can't hold the file, but a run has its folds
    results(runs, models, datasets, controls)
else:
    st.markdown(
        "Is one model really better? Choose datasets and models, and press **Compare**. All get "
        "the same folds, beside the baselines that a practitioner would try first. With five "
        "datasets or more there is one overall verdict. Stored runs are reused."
    )
    for dataset in datasets[:1]:
        show_examples(dataset)
