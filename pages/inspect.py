import streamlit as st

from mdw.config import make_settings
from mdw.ui import access, view
from mdw.ui.data import dataset_picker, open_dataset
from mdw.ui.inspector.canvas import canvas
from mdw.ui.inspector.coefficients import heat_map, over_dataset, weight_chart
from mdw.ui.inspector.prediction import prediction, stored_verdict, verdict
from mdw.ui.inspector.scene import choose_scene, run_picker
from mdw.ui.progress import start_button, watch

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    st.title("Inspect", width="content")
    run = run_picker()
    source = "" if run else dataset_picker(width=190)
dataset = run.dataset if run else open_dataset(source)
with controls:
    scene = choose_scene(dataset, run)

left, right = st.columns(2, gap="medium")
with left:
    nodes = canvas(scene)

with right:
    if scene.seen:
        verdict(scene)
        tabs = {"Layers": lambda: heat_map(scene, nodes)}
        if scene.seen.fusion is not None:
            tabs["Dataset"] = lambda: over_dataset(scene)
        tabs["Prediction"] = lambda: prediction(scene)
        view.tabs("tab", tabs)
    elif run and not run.settings.spec.layer:
        stored_verdict(scene)
    elif run:
        st.info(f"Graph {scene.index} is held out in fold {scene.fold}, which is not trained yet.")
        watch([run], lambda: None, each_fold=True)
    else:
        weight_chart(scene, nodes)
        st.markdown("Fusion coefficients and predictions need a trained model.")
        with st.container(horizontal=True, vertical_alignment="center"):
            started = start_button(
                "Train MDW-GCN", [(dataset, make_settings(seed=access.own_seed()))]
            )
        if ids := started():
            view.put(run=ids[0])
            st.rerun()
