"""The tabs of the Paper page."""

from functools import lru_cache, partial

import streamlit as st

from mdw.api.runs import readable
from mdw.datasets.dataset import Dataset
from mdw.figures.comparison import forest
from mdw.figures.paper import depth_lines, knob_lines
from mdw.paper import experiments, findings
from mdw.paper.agreement import side_by_side
from mdw.paper.causes import CAUSES, KNOBS, cause_dataset
from mdw.paper.claims import Judgement, judge
from mdw.paper.ideas import reasons
from mdw.paper.results import Results
from mdw.reports import paper as report
from mdw.reports.tables import markdown_table
from mdw.ui import access, view
from mdw.ui.components.charts import chart
from mdw.ui.components.download import download_missing_button
from mdw.ui.components.progress import start_button, watch
from mdw.ui.components.tables import markdown_with_tables
from mdw.ui.components.verdicts import FOREST, optimistic_toggle
from mdw.ui.data import listed, load

COLOURS = {"holds": "green", "refuted": "red", "small": "blue", "cannot tell": "orange"}

accuracy_table = lru_cache(maxsize=8)(report.accuracy_table)  # it takes a third of a second


def answer(results: Results) -> None:
    words, plot = st.columns(2, gap="medium")
    with words:
        st.markdown("\n\n".join(findings.answer(results)[1:]))
        st.caption(report.OUR_READING)
    with plot:
        if (main := findings.headline(results)) and main.shown:
            chart(forest(main), "paper-forest", FOREST, grows=True)
        else:
            markdown_with_tables(report.gap_table(results))


def badge(judgement: Judgement) -> str:
    return f":{COLOURS.get(judgement.outcome, 'gray')}-badge[{judgement.words}]"


def claims(results: Results) -> None:
    markdown_with_tables(report.claims_table(results, badge))
    st.caption(report.ABOUT_CLAIMS)
    for number, (_, own, suite) in enumerate(judge(results), 1):
        with st.expander(f"The evidence for claim {number}"):
            markdown_with_tables(report.evidence_table(own, suite))


def ablation(results: Results) -> None:
    markdown_with_tables(report.group_table(results))
    markdown_with_tables(report.ablation_table(results))
    st.caption(report.ABOUT_ABLATION)
    for column, variant in zip(st.columns(2), ("d-gcn", "a-gcn")):
        if (found := findings.effect(results, variant)) and found.shown:
            with column:
                chart(forest(found), f"forest-{variant}", FOREST)


def inside(results: Results) -> None:
    first, second = reasons()
    st.markdown(f"**{first}**\n\n{second}")
    markdown_with_tables(report.ideas_table())
    st.caption(report.ABOUT_IDEAS)


def readings(results: Results) -> None:
    st.markdown("The paper's equations are lost to us. Would another reading have done better?")
    markdown_with_tables(report.readings_table(results))
    st.caption(report.ABOUT_READINGS)


def causes(results: Results) -> None:
    st.caption(report.ABOUT_CAUSES)
    for column, (key, knob) in zip(st.columns(2, gap="medium"), KNOBS.items()):
        with column:
            if verdicts := findings.cause_verdicts(results, key):
                how = "Above the dashed line, the idea helps. Bars are corrected 95% intervals."
                chart(knob_lines(verdicts, knob.title, knob.axis), f"cause-{key}", how, grows=True)
            else:
                st.info(f"{knob.title}: not run.")
    with st.expander("The figures"):
        for key in KNOBS:
            markdown_with_tables(report.cause_table(results, key))


def depth(results: Results) -> None:
    name = view.switch(
        "Dataset", "depth-on", experiments.DEPTH_SETS, help="The paper's own figure is on PROTEINS."
    )
    if (scores := findings.depth_scores(results, name)).empty:
        st.info(f"Depth on {name}: not run.")
        return
    variants = [experiments.VARIANTS[line] for line in scores.line]
    scores = scores.assign(name=[v.name for v in variants], model=[v.model for v in variants])
    majority = dict(zip(results.datasets.dataset, results.datasets.majority))[name]
    how = "Means over the folds of seed 0; the band is ± one SD between folds."
    figure = depth_lines(scores, name, majority).update_layout(height=320)
    chart(figure, "paper-depth", how, grows=True)


def accuracy(results: Results) -> None:
    optimistic = optimistic_toggle()
    markdown_with_tables(accuracy_table(results, experiments.PAPER_SETS, optimistic))
    markdown_with_tables(markdown_table(report.PUBLISHED))
    st.subheader("The other datasets")
    others = partial(accuracy_table, results, experiments.OTHER_SETS, optimistic)
    markdown_with_tables(others(experiments.ABLATION))
    with st.expander("Beside the rivals"):
        st.markdown(report.ABOUT_RIVALS)
        markdown_with_tables(others())


def statistics(results: Results) -> None:
    markdown_with_tables(report.statistics_table(results))
    st.caption(report.provenance(results))


def rerun(results: Results) -> None:
    if not access.is_teacher():
        st.info("A rerun can take long, so only the teacher can start it.")
        return
    trials, datasets = chosen_trials()
    plan = experiments.plan_paper(trials, datasets)
    start_button(st.container(horizontal=True, vertical_alignment="center"), "Rerun", plan)
    runs = {trial: spec.run for trial, spec in zip(trials, plan.specs)}
    if runs := {trial: run for trial, run in runs.items() if readable([run])}:
        watch(
            list(dict.fromkeys(runs.values())),
            lambda: markdown_with_tables(markdown_table(list(side_by_side(results, runs)))),
        )
        st.caption(
            "Accuracy over the chosen seeds. Agreement is judged on the folds that both have; "
            "another processor rounds differently, which moves a network by a few graphs."
        )
    elif trials:
        st.info("Press **Rerun**, and your scores appear beside the stored ones as folds finish.")
    else:
        st.info("No experiment fits that choice and the datasets at hand.")
    download_missing_button(experiments.DOWNLOADS)
    if "PTC" not in listed():
        st.caption(experiments.PTC_HELP)


def chosen_trials() -> tuple[list[experiments.Trial], dict[str, Dataset]]:
    here = [name for name in experiments.SUITE if name in listed()] + list(CAUSES)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = view.choose_several(
            "Datasets",
            "rerun-datasets",
            here,
            here[:1],
            help="Those of the suite that are at hand.",
        )
        variants = view.choose_several(
            "Models",
            "rerun-models",
            list(experiments.VARIANTS),
            ["gin", "mdw-gcn"],
            format_func=lambda key: experiments.VARIANTS[key].name,
            help="Other readings and depths are here too.",
        )
        seeds = view.choose_several(
            "Seeds", "rerun-seeds", experiments.SEEDS, [0], width=230, help="Each is ten folds."
        )
    datasets = {name: cause_dataset(name) if name in CAUSES else load(name) for name in names}
    return experiments.trials(names, variants, seeds), datasets
