import streamlit as st

from mdw.config.models import model_named
from mdw.ui.components.dataset_picker import dataset_picker, open_dataset, task_picker
from mdw.ui.components.export_buttons import export_button
from mdw.ui.components.graph import show_examples
from mdw.ui.components.progress import start_button
from mdw.ui.components.run_picker import has_all, own_runs
from mdw.ui.components.settings import model_picker, settings_row
from mdw.ui.components.unfinished import offer_unfinished
from mdw.ui.components.widgets import heading
from mdw.ui.depth import planned, setting_picker, sweep_results, values_picker, why_toggle
from mdw.ui.models import models_on_offer

with (top := heading("Depth")):
    source = dataset_picker(networks_too=True)
dataset = open_dataset(source)
with top:
    task = task_picker([dataset])
    models = model_picker([m for m in models_on_offer(task) if model_named(m).layer or m == "wl"])
    over = setting_picker(task)
with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
    points = values_picker(over)
    values = settings_row(
        [] if over == "epochs" else ["epochs"], [dataset], models, task, without=[over]
    )
with top:
    why = why_toggle(over, points)

plan = planned(dataset, models, over, points, why, **values)
start_button(controls, "Run the sweep", plan)
offer_unfinished(plan)

if runs := own_runs(plan.runs):
    with controls:
        export_button(runs if has_all(plan) else [])
    sweep_results(runs, plan, why)
else:
    st.markdown(
        "Does a model get worse as it gets deeper? Choose models and depths, or another setting to "
        "vary, and press **Run the sweep**."
    )
    show_examples(dataset)
