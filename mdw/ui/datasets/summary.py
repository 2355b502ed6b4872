"""A dataset's numbers, its charts and its audit."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from mdw.audit.facts import edges_sentence, facts, inputs_sentence
from mdw.audit.findings import audit, findings
from mdw.datasets.dataset import Dataset
from mdw.figures import datasets as figures
from mdw.tasks.metrics import METRICS
from mdw.tasks.targets import target_of
from mdw.ui.components.charts import chart
from mdw.ui.components.target_picker import target_picker
from mdw.ui.components.upload import rejected_rows
from mdw.ui.components.widgets import notes, plain
from mdw.words import counted


@lru_cache(maxsize=32)
def facts_of(dataset: Dataset) -> dict[str, Any]:
    return facts(dataset)


def overview(dataset: Dataset) -> str:
    """The page's first lines: what the data is, and the score to beat."""
    found, target, name = facts_of(dataset), target_of(dataset), plain(dataset.name)
    nodes, edges = found["nodes"], found["edges"]
    if dataset.is_network:
        said = f"**{name} is one network of {nodes:,} nodes and {edges:,} edges.**"
    else:
        size = f"{nodes / len(dataset):.0f} nodes on average"
        said = f"**{name} has {counted(len(dataset), 'graph')} of {size}.**"
    said += f" {plain(dataset.origin.description)}"
    if dataset.has_targets:
        metric = METRICS[found["metric"]]
        score = metric.format(found["trivial_score"])
        said += f" {metric.title} to beat: **{score}** ({target.trivial_name})."
    return said


def statistics(dataset: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = target_picker(target_of(dataset))
        numbers(dataset)
    notes([inputs_sentence(facts_of(dataset))])
    distributions(dataset, column)


def numbers(dataset: Dataset) -> None:
    found, target = facts_of(dataset), target_of(dataset)
    nodes, edges, graphs = found["nodes"], found["edges"], len(dataset)
    with st.container(horizontal=True):
        if dataset.is_network:
            st.metric("Nodes", f"{nodes:,}")
            st.metric("Edges", f"{edges:,}", help="Each pair once.")
        else:
            st.metric("Graphs", f"{graphs:,}")
            st.metric("Nodes a graph", f"{nodes / graphs:.1f}", help=f"{nodes:,} in all.")
            st.metric("Edges a graph", f"{edges / graphs:.1f}", help=f"{edges:,} pairs in all.")
        st.metric("Node features", f"{found['features']:,}", help="Numbers for each node.")
        if found["edge_types"]:
            st.metric("Edge types", len(found["edge_types"]), help=plain(edges_sentence(found)))
        if dataset.has_targets:
            st.metric("Classes" if target.exclusive else "Targets", target.width)


def charts(dataset: Dataset, column: int) -> Iterator[tuple[str, go.Figure, str]]:
    """Each with its key and its caption."""
    target = target_of(dataset)
    if dataset.classes:
        caption = "Uneven classes make accuracy look better than it is."
        yield "class_balance", figures.class_balance(dataset), caption
    elif target.numeric:
        caption = "The wider the spread, the larger the error of always giving the mean."
        yield "target_values", figures.value_distribution(target, column), caption
    elif dataset.has_targets:
        yield "answers", figures.answer_shares(target), "A blank is neither learned nor scored."
    if not dataset.is_network:
        caption = "A sum over nodes grows with the graph, so size is easy for a model to see."
        if figures.is_coloured(dataset):
            caption = "Coloured by class: where colours part, size alone predicts."
        yield "size_distribution", figures.size_distribution(dataset), caption
    caption = "The wider the spread, the more degree weights can matter."
    yield "degree_distribution", figures.degree_distribution(dataset), caption
    if dataset.edge_labels is not None and len(dataset.edges):
        caption = "With edge types on, each type learns its own scaling of a message."
        yield "edge_types", figures.edge_type_balance(dataset), caption
    if dataset.edge_weights is not None:
        caption = "With edge weights on, a weight multiplies the edge's message."
        yield "edge_weights", figures.weight_distribution(dataset.edge_weights), caption


def distributions(dataset: Dataset, column: int) -> None:
    shown = list(charts(dataset, column))
    widths = [1.6 if key == "answers" else 1 for key, *_ in shown]  # room for the targets' names
    for place, (key, figure, caption) in zip(st.columns(widths), shown):
        with place:
            chart(figure, key, caption, grows=True)


@st.cache_data(max_entries=32, show_spinner="Looking for duplicates and shortcuts…")
def audited(_dataset: Dataset, fingerprint: str, benchmark: dict[str, Any]) -> dict[str, Any]:
    return audit(_dataset)


def findings_of(dataset: Dataset) -> list[Any]:
    return findings(dataset, audited(dataset, dataset.fingerprint, dataset.benchmark))


def warnings(dataset: Dataset) -> str:
    count = sum(bool(care) for care, _ in findings_of(dataset)) + bool(dataset.rejected)
    return f"The audit has {counted(count, 'warning')}." if count else ""


def audit_list(dataset: Dataset) -> None:
    marks = {True: ":orange[:material/warning:]", False: ":green[:material/check:]"}
    lines = [f"{marks[bool(care)]} {plain(text)}" for care, text in findings_of(dataset)]
    st.markdown("\n\n".join(lines))
    rejected_rows(dataset)
