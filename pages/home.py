import streamlit as st

from mdw.errors import MDWError
from mdw.teaching.playground.wording import question, what_it_sees
from mdw.ui import view
from mdw.ui.components.dataset_picker import dataset_picker, open_graphs
from mdw.ui.components.download import offer_mutag
from mdw.ui.components.progress import start, start_button, usual_plan, watch
from mdw.ui.components.widgets import PageEnds, plain
from mdw.ui.evidence import evidence, plan_for, started
from mdw.ui.playground import STYLE, hubs_button, knobs, show, training

st.html(STYLE)
top = st.container(horizontal=True, vertical_alignment="center", key="task")
with st.container(horizontal=True, vertical_alignment="bottom", key="knobs"):
    source = dataset_picker(width=175)
    hubs_button(source)
    chosen = knobs()
try:
    dataset = open_graphs(source)
except (MDWError, PageEnds):
    top.title("Watch a graph neural network learn", anchor=False)
    raise
top.title(plain(question(dataset)), anchor=False, width="content")
top.markdown(what_it_sees(dataset), width="stretch")

with st.container(key="unseen"):  # what comes and goes here doesn't restart the playground
    runs = started(plan := plan_for(dataset))
    if any(run.active for run in runs):
        with top.container(width=350):
            watch(runs, lambda: None, each_fold=True)
    elif ids := start_button(top, "Train three models", usual_plan(dataset)):
        view.go("train", runs=ids, models=None, run=None)
    data = training(dataset, *chosen) | {"evidence": evidence(dataset, plan, runs)}
    offer_mutag()
if show(data):
    start(plan)
    st.rerun()
