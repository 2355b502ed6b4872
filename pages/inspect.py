import streamlit as st

from mdw.ui.components.dataset_picker import dataset_picker, open_dataset
from mdw.ui.components.on_screen import listing
from mdw.ui.components.progress import offer_first_run, watch
from mdw.ui.components.run_picker import all_runs, run_picker, settle_run
from mdw.ui.components.widgets import heading
from mdw.ui.inspect import canvas
from mdw.ui.inspect.coefficients import degree_shares, shares_sentence
from mdw.ui.inspect.controls import choose_scene, explaining, pinned_scene
from mdw.ui.inspect.panel import follow_link, panel, verdicts
from mdw.ui.inspect.prediction import stored_verdict
from mdw.ui.inspect.saving import save_menu

runs = all_runs()
controls = heading("Inspect")
settle_run(runs)
with controls:
    run = run_picker(runs, without="No run: degree weights only")
    source = "" if run else dataset_picker(networks_too=True)
if run:
    follow_link()
dataset = run.dataset if run else open_dataset(source)
with controls:
    scene = choose_scene(dataset, run)
    pinned = pinned_scene(scene, runs)

with (body := st.container(gap="xsmall")):
    if scene.seen:
        verdicts(scene, pinned)
    elif not run:
        st.markdown(shares_sentence(scene))
    if run and explaining(scene):
        with st.spinner("Finding each node's importance…", show_time=True):
            _ = scene.explanation  # it is kept, for the drawings and the tab

with body, listing() as on_screen:
    if scene.depth:
        canvas.stages(scene, pinned)
    left, right = st.columns(2, gap="medium")
    with left:
        nodes = canvas.drawings(scene, pinned) if scene.depth else canvas.plain_drawing(scene)

    with right:
        if scene.seen:
            panel(scene, pinned, nodes)
        elif scene.obstacle:
            stored_verdict(scene)
        elif run:
            st.info(f"This is held out in fold {scene.fold}, which is not trained yet.")
            watch([run], lambda: None, each_fold=True)
        else:
            degree_shares(scene, nodes)
            st.markdown("Fusion coefficients and predictions need a trained model.")
            offer_first_run(dataset)
with controls:
    save_menu(scene, on_screen)
