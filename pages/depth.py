import streamlit as st

from mdw.config.models import model_named
from mdw.ui.components.dataset_picker import dataset_picker, open_graphs
from mdw.ui.components.export_buttons import export_button
from mdw.ui.components.progress import start_button
from mdw.ui.components.run_picker import has_all, own_runs
from mdw.ui.components.settings import model_picker, settings_row
from mdw.ui.components.unfinished import offer_unfinished
from mdw.ui.depth import planned, sweep_controls, sweep_results, why_toggle
from mdw.ui.models import models_on_offer

top = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with top:
    st.title("Depth", width="content")
    source = dataset_picker()
    models = model_picker([m for m in models_on_offer() if model_named(m).layer or m == "wl"])
dataset = open_graphs(source)
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    over, points = sweep_controls("graph")
    values = settings_row([] if over == "epochs" else ["epochs"], [dataset], models, without=[over])
with top:
    why = why_toggle(over, points)

plan = planned(dataset, models, over, points, why, **values)
start_button(controls, "Run the sweep", plan)
offer_unfinished(plan)
runs = own_runs(plan.runs)

if not has_all(plan):
    stored = f" It reuses what is stored: {len(runs)} of {len(plan.specs)} runs." if runs else ""
    st.info(
        "Does a model get worse as it gets deeper? Choose models and depths, or another setting to "
        f"vary, and press **Run the sweep**.{stored}",
        icon=":material/stacks:",
    )
if runs:
    with controls:
        export_button(runs if has_all(plan) else [])
    sweep_results(runs, plan, why)
