import streamlit as st

from mdw.analysis.comparison import Comparison, fold_rows, line_up
from mdw.analysis.metrics import imbalance_warning
from mdw.config import MAX_REPEATS, METRICS
from mdw.runs.store import run_for
from mdw.ui import view
from mdw.ui.comparing import ablation, export_button, folds_from_file, score_table, verdict
from mdw.ui.data import datasets_picker, open_graphs
from mdw.ui.progress import readable, start_button, watch
from mdw.ui.settings import model_picker, settings_row
from mdw.ui.widgets import plain

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.title("Compare", width="content")
    sources = datasets_picker()
    models = model_picker()
controls = st.container(horizontal=True, vertical_alignment="bottom")
datasets = [open_graphs(source) for source in sources]
with controls:
    metric = view.choose(
        "Score",
        "metric",
        list(METRICS),
        format_func=METRICS.get,
        width=180,
        help="All come from the same runs.",
    )
    repeats = view.number(
        "Repeats",
        "repeats",
        1,
        MAX_REPEATS,
        1,
        width=125,
        help="Cross-validations, each with the next seed.",
    )
    values, device = settings_row(["folds"])
    with st.popover("Own folds", icon=":material/upload_file:"):
        datasets = folds_from_file(datasets)
    wanted = [(data, s) for data in datasets for s in line_up(models, repeats, **values)]
    started = start_button("Compare", wanted, device)
started()

for warning in filter(None, map(imbalance_warning, datasets if metric == "accuracy" else [])):
    st.warning(plain(warning), icon=":material/warning:")
runs = list({run.id: run for run in readable([run_for(*request) for request in wanted])}.values())
if not runs or not all(run_for(*request).folder.exists() for request in wanted):
    st.info(
        "Is one model really better? Choose datasets and models, and press **Compare**. All get "
        "the same folds, beside three baselines that ignore structure. Stored runs are reused.",
        icon=":material/balance:",
    )
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        optimistic = view.toggle(
            "The GIN paper's protocol (optimistic)",
            "optimistic",
            help="Shows how much choosing the epoch on the test folds inflates accuracy. "
            "Verdicts never use it.",
        )
        st.space("stretch")
        export_button(runs, metric)
    left, right = (
        st.columns(2, gap="medium") if len(datasets) < 3 else (st.container(), st.container())
    )
    shown = "accuracy" if optimistic else metric
    with left:
        watch(
            runs,
            lambda: score_table(Comparison(fold_rows(runs, shown)), METRICS[shown], optimistic),
        )
    comparison = Comparison(fold_rows(runs, metric))
    with right:
        verdict(comparison)
    ablation(comparison)
