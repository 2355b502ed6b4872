"""Choosing a dataset or a network, and opening the chosen one."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import streamlit as st

from mdw.datasets.catalogue import CATALOGUE, NETWORKS, catalogue_name
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import find
from mdw.errors import MDWError
from mdw.ui import access, view
from mdw.ui.components.download import download_button
from mdw.ui.components.widgets import PageEnds, plain
from mdw.ui.data import chosen_source, is_here, listed, load

KNOWN_NETWORKS = ("karate", *NETWORKS)
ADD_YOUR_OWN = "Add your own on the Datasets page."


def source_label(source: str) -> str:
    """A path has its file's name first, since a narrow picker cuts the end off."""
    path = Path(source)
    return f"{path.name} (in {path.parent})" if path.is_absolute() else source


def picker(label: str, key: str, chosen: str, fits: Callable[[str], bool], width: int) -> str:
    """The datasets at hand that fit, then those to download, and whichever is chosen."""
    here = listed()
    missing = [n for n in CATALOGUE if n not in here] if access.is_teacher() else []
    return view.choose(
        label,
        key,
        list(dict.fromkeys([*filter(fits, here + missing), chosen])),
        format_func=lambda name: f"{name} (download)" if name in missing else source_label(name),
        width=width,
        help=ADD_YOUR_OWN,
    )


def dataset_picker(networks_too: bool = False, width: int = 190) -> str:
    def fits(name: str) -> bool:
        return networks_too or name not in KNOWN_NETWORKS

    return picker("Dataset", "dataset", chosen_source(), fits, width)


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
        if st.button("Open it in Nodes & links", type="primary"):
            view.go("nodes", network=source)
        raise PageEnds
    return dataset


def is_network(source: str) -> bool:
    """Folders and zips are passed over: nearly all are TU sets, and slow to read."""
    if source in KNOWN_NETWORKS:
        return True
    path = find(source) or Path(source)
    with suppress(MDWError):
        if path.is_absolute() and path.is_file() and path.suffix.lower() != ".zip":
            return load(source).is_network
    return False


def usual_network() -> str:
    """The selected dataset, if that is a network."""
    with suppress(MDWError):
        if (selected := view.recall("dataset")) and (
            selected in KNOWN_NETWORKS or load(selected).is_network
        ):
            return selected
    return "karate"


def network_picker() -> str:
    source = catalogue_name(view.get("network") or usual_network())
    view.pin(network=source)
    return picker("Network", "network", source, is_network, width=190)


def open_network(source: str) -> Dataset:
    if not (dataset := open_dataset(source)).is_network:
        raise MDWError(f"{dataset.name} is a set of graphs. This page needs one network.")
    return dataset
