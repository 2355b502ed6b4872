import streamlit as st

from mdw.ui import view
from mdw.ui.components.dataset_picker import dataset_picker, open_graphs
from mdw.ui.components.download import offer_mutag
from mdw.ui.components.progress import start_button, usual_plan
from mdw.ui.components.widgets import picture
from mdw.ui.playground import knobs, playground

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Watch a graph neural network learn", anchor=False)
    with st.popover("What is MDW-GCN?", icon=":material/help:"), st.container(width=620):
        picture("method")
        st.markdown(
            "**MDW-GCN** classifies graphs by letting each node gather from its neighbours, as GIN "
            "does, but it listens harder to the well-connected ones. It then weighs each layer of "
            "each node by how closely that layer agrees with all layers together. Whether either "
            "idea helps is for you to find out. One fold can't say, so the button gives it the "
            "same ten-fold test as GCN and GIN, each with its usual settings."
        )

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    source = dataset_picker(width=160)
    chosen = knobs()
dataset = open_graphs(source)
with controls, st.container(gap="xxsmall"):
    st.caption("The fair test: ten folds, with the usual settings")
    actions = st.container(horizontal=True, vertical_alignment="center")

with st.container(key="ten-folds"):  # a refusal appears here, and doesn't restart the playground
    if ids := start_button(actions, "Train GCN, GIN and MDW-GCN", usual_plan(dataset)):
        view.go("train", runs=ids, models=None, run=None)
playground(dataset, *chosen)
offer_mutag()
