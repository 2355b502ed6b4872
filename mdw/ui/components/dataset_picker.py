"""Choosing a dataset or a network, and opening the chosen one."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from mdw.datasets.catalogue import CATALOGUE, NETWORKS
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import first_dataset
from mdw.errors import MDWError
from mdw.ui import access, view
from mdw.ui.components.download import download_button
from mdw.ui.components.graph import show_examples
from mdw.ui.components.widgets import PageEnds, plain
from mdw.ui.data import chosen_source, is_here, listed, load

KNOWN_NETWORKS = ("karate", *NETWORKS)
TASKS = {"node": "Nodes", "link": "Links"}
ADD_YOUR_OWN = "Add your own on the Datasets page."


def source_label(source: str) -> str:
    """A path has its file's name first, since a narrow picker cuts the end off."""
    path = Path(source)
    return f"{path.name} (in {path.parent})" if path.is_absolute() else source


def dataset_picker(networks_too: bool = False, width: int = 190) -> str:
    """The datasets at hand, then those to download, and whichever is chosen."""
    here, chosen = listed(), chosen_source()
    missing = [n for n in CATALOGUE if n not in here] if access.is_teacher() else []
    fitting = [name for name in here + missing if networks_too or name not in KNOWN_NETWORKS]
    return view.choose(
        "Dataset",
        "dataset",
        list(dict.fromkeys([*fitting, chosen])),
        format_func=lambda name: f"{name} (download)" if name in missing else source_label(name),
        width=width,
        help=ADD_YOUR_OWN,
    )


def datasets_picker() -> list[str]:
    source = chosen_source()

    def follow(names: list[str]) -> None:
        if names and source not in names:  # the other pages move to the first of these
            view.put(dataset=names[0], datasets=names)

    options = list(dict.fromkeys([*listed(), source]))
    return view.choose_several(
        "Datasets",
        "datasets",
        options,
        [source],
        then=follow,
        format_func=source_label,
        help=ADD_YOUR_OWN,
    )


def open_dataset(source: str) -> Dataset:
    """The dataset, or an offer to download it and the end of the page. Never another dataset."""
    if access.is_teacher() and not is_here(source):
        entry = CATALOGUE.get(source)
        about = entry.description if entry else "Choose another, or download it if it is a TU name."
        st.info(
            f"**{plain(source)}** is not on this machine. {about}",
            icon=":material/cloud_download:",
        )
        download_button(source, type="primary")
        raise PageEnds
    return load(source)


def open_graphs(source: str) -> Dataset:
    """As open_dataset, for the pages that classify whole graphs."""
    if (dataset := open_dataset(source)).is_network:
        st.info(f"{plain(dataset.name)} is one network, not a set of graphs to classify.")
        row, usual = st.container(horizontal=True), first_dataset()
        row.button(f"Show {usual}", type="primary", on_click=lambda: view.put(dataset=usual))
        if row.button("Train on its nodes or links"):
            view.go("train")
        show_examples(dataset)
        raise PageEnds
    return dataset


def task_picker(datasets: list[Dataset]) -> str:
    """Only a network has a choice."""
    if not (networks := [data.name for data in datasets if data.is_network]):
        return "graph"
    if len(networks) < len(datasets):
        raise MDWError(
            f"{networks[0]} is one network, and the others are sets of graphs. Compare one kind "
            "at a time."
        )
    task = view.choose(
        "Predict",
        "task",
        list(TASKS) if any(data.has_targets for data in datasets) else ["link"],
        format_func=TASKS.get,
        width=105,
        help="The nodes' classes or values, if they have any, or missing edges.",
    )
    if task == "node" and (bare := [data.name for data in datasets if not data.has_targets]):
        raise MDWError(f"{bare[0]} has no values on its nodes. Predict links, or take it out.")
    return task


def usual_network() -> str:
    """The selected dataset, if that is a network."""
    with suppress(MDWError):
        if (selected := view.recall("dataset")) and (
            selected in KNOWN_NETWORKS or load(selected).is_network
        ):
            return selected
    return "karate"
