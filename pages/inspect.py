import streamlit as st

from mdw.config import make_settings
from mdw.ui import access, view
from mdw.ui.data import dataset_picker, open_dataset
from mdw.ui.inspector.canvas import canvas, paint_picker
from mdw.ui.inspector.coefficients import weight_chart
from mdw.ui.inspector.panel import panel
from mdw.ui.inspector.prediction import stored_verdict
from mdw.ui.inspector.scene import all_runs, choose_scene, pinned_scene, run_picker
from mdw.ui.progress import start_button, watch

runs = all_runs()
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    st.title("Inspect", width="content")
    run = run_picker(runs)
    source = "" if run else dataset_picker(width=190)
dataset = run.dataset if run else open_dataset(source)
with controls:
    scene = choose_scene(dataset, run)

left, right = st.columns([8, 7], gap="medium")
with left:
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        way = paint_picker(scene)
        st.space("stretch")
        pinned = pinned_scene(scene, runs)
    nodes = canvas(scene, pinned, way, toolbar)

with right:
    if scene.seen:
        panel(scene, pinned, nodes)
    elif run and not run.settings.spec.layer:
        stored_verdict(scene)
    elif run:
        st.info(f"This is held out in fold {scene.fold}, which is not trained yet.")
        watch([run], lambda: None, each_fold=True)
    else:
        weight_chart(scene, nodes)
        st.markdown("Fusion coefficients and predictions need a trained model.")
        with st.container(horizontal=True, vertical_alignment="center"):
            settings = make_settings(task=dataset.usual_task, seed=access.own_seed())
            started = start_button("Train MDW-GCN", [(dataset, settings)])
        if ids := started():
            view.put(run=ids[0])
            st.rerun()
