import numpy as np
import streamlit as st

from mdw.analysis.datasets import facts
from mdw.figures.datasets import class_balance, degree_distribution, size_distribution
from mdw.figures.drawing import draw
from mdw.figures.paint import by_type
from mdw.ui import access, view
from mdw.ui.data import add_dataset, dataset_picker, open_dataset
from mdw.ui.graph import show_graph
from mdw.ui.widgets import chart, notes, plain

PER_PAGE = 4

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Datasets", width="content")
    st.space("stretch")
    source = dataset_picker(width=280)
    if access.is_teacher():
        with st.popover("Add a dataset", icon=":material/add:"):
            add_dataset()
dataset = open_dataset(source)
numbers = facts(dataset)

st.markdown(
    f"**{plain(dataset.name)}.** {plain(dataset.description)} :gray[{plain(dataset.credit)}]"
)
with st.container(horizontal=True):
    st.metric("Graphs", f"{len(dataset):,}")
    st.metric(
        "Nodes a graph",
        f"{numbers['nodes'] / len(dataset):.1f}",
        help=f"{numbers['nodes']:,} in all.",
    )
    st.metric(
        "Edges a graph",
        f"{numbers['edges'] / len(dataset):.1f}",
        help=f"{numbers['edges']:,} in all, each pair once.",
    )
    st.metric(
        "Node features",
        f"{numbers['features']:,}",
        help=f"Made from node {dataset.usual_features}.",
    )
    st.metric("Classes", len(dataset.classes))
    st.metric("Majority class", f"{dataset.majority_rate:.1%}", help="The accuracy to beat.")
notes(dataset.notes)

with st.container(horizontal=True, vertical_alignment="bottom"):
    names = dict(zip(dataset.classes, dataset.shown_classes))
    label = view.choose(
        "Browse the class",
        "class",
        dataset.classes,
        format_func=names.get,
        width=230,
        help="The gallery shows graphs of this class.",
    )
    members = np.flatnonzero(dataset.targets == dataset.classes.index(label))
    pages = -(-len(members) // PER_PAGE)
    page = view.number(
        f"Page, of {pages:,}", "page", 1, pages, 1, width=140, help="Four graphs a page."
    )
for slot, (column, index) in enumerate(
    zip(st.columns(PER_PAGE), members[(page - 1) * PER_PAGE :].tolist())
):
    with column:
        graph = dataset.graph(index)
        drawing = draw(graph, by_type(graph), numbered=False)
        show_graph(
            drawing._replace(legend=drawing.legend | {"title": ""}), f"gallery-{slot}", height=190
        )
        part = "" if len(drawing.nodes) == graph.node_count else f", {len(drawing.nodes)} shown"
        if st.button(
            f"Graph {index}: {graph.node_count} nodes{part}",
            icon=":material/search:",
            type="tertiary",
            help="Inspect this graph.",
        ):
            view.go("inspect", graph=index)

balance, sizes, degrees = st.columns(3)
with balance:
    chart(class_balance(dataset), "balance", "Uneven classes make accuracy look better than it is.")
with sizes:
    chart(
        size_distribution(dataset),
        "sizes",
        "Coloured by class: where colours part, size alone predicts.",
    )
with degrees:
    chart(
        degree_distribution(dataset),
        "degrees",
        "The wider the spread, the more degree weights can matter.",
    )
