import streamlit as st

from mdw.analysis import paper, report
from mdw.analysis.claims import judge
from mdw.analysis.tables import markdown_table
from mdw.datasets.loading import find
from mdw.figures.comparison import paper_depth
from mdw.runs.store import run_for
from mdw.ui import access, view
from mdw.ui.data import download_button, load
from mdw.ui.progress import readable, start_button, watch
from mdw.ui.widgets import chart

COLOURS = {"holds": "green", "doesn't hold": "red", "cannot tell": "orange"}
datasets = [load(name) for name in paper.DATASETS if find(name)]
runs = readable([run_for(*request) for request in paper.plan(datasets)])
rerun = 0 < len(runs) == len(paper.plan(datasets)) and all(run.status == "done" for run in runs)

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Does the paper hold?", width="content")
    own = rerun and view.toggle("Show my rerun", "own", help="In place of the stored scores.")
results = paper.collect(datasets) if own else paper.stored()
badge = ":green-badge[Your rerun]" if own else ":blue-badge[Stored results]"
st.markdown(
    f"{badge} Yang et al.'s experiments, repeated with **our reading** of their equations and our "
    "settings. We had only the paper's prose, so no number here is theirs."
)


def claims() -> None:
    for number, found in enumerate(judge(results), 1):
        verdict = f":{COLOURS[found.verdict]}-badge[{found.verdict}]"
        with st.expander(f"{verdict} **{number}.** {found.claim} :gray[{report.tally(found)}]"):
            st.markdown(report.evidence_table(found))
    st.caption(
        "A claim holds if all its comparisons do, and doesn't if one goes against it. “Cannot "
        "tell” is not “false”: the gap is within the noise."
    )


def accuracy() -> None:
    optimistic = view.toggle(
        "The GIN paper's protocol (optimistic)",
        "optimistic",
        help="The epoch is chosen on the test folds; in brackets, the points that this adds.",
    )
    ours, theirs = st.columns([3, 2], gap="medium")
    ours.markdown(report.accuracy_table(results, optimistic))
    ours.caption(
        "Accuracy in %, over ten folds × three seeds: mean ± SD. Bold can't be told from the best, "
        "with a stricter correction than a single claim gets."
    )
    theirs.markdown(markdown_table([row[:-1] for row in report.PUBLISHED]))


def depth() -> None:
    if results.depth.empty:
        st.info("This figure needs PROTEINS, which was not in the rerun.")
        return
    majority = results.datasets.set_index("dataset").majority["PROTEINS"]
    chart(
        paper_depth(results.depth, majority),
        "paper-depth",
        "Means of ten folds; the band is ± one SD between folds.",
    )


def again() -> None:
    st.markdown(
        "Train it all on this machine. It resumes if stopped, and `mdw paper` does the same."
    )
    for name in paper.DATASETS:
        if not find(name):
            st.caption(paper.PTC_HELP if name == "PTC" else f"{name} is not here, and is left out.")
            if name != "PTC":
                download_button(name)
    with st.container(horizontal=True, vertical_alignment="center"):
        started = start_button("Rerun", paper.plan(datasets) if access.is_teacher() else [])
    if started():
        st.rerun()
    if len(runs) == len(paper.plan(datasets)):
        watch(runs, lambda: None)


def statistics() -> None:
    st.markdown(report.statistics_table(results))


view.tabs(
    "section",
    {
        "Claims": claims,
        "Accuracy (Table 3)": accuracy,
        "Depth (Figure 3)": depth,
        "Datasets (Table 1)": statistics,
        "Rerun": again,
    },
)
