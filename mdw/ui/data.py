"""Choosing, fetching and caching datasets."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from mdw.datasets.catalogue import CATALOGUE, NETWORKS, catalogue_name
from mdw.datasets.dataset import Dataset
from mdw.datasets.download import download_dataset
from mdw.datasets.loading import available, find, first_dataset, load_named, read_path
from mdw.errors import MDWError
from mdw.home import datasets_folder
from mdw.runs.run import Run
from mdw.ui import access, view
from mdw.ui.widgets import PageEnds, mistakes_as_sentences, plain


def path_of(source: str) -> Path | None:
    """A listed name comes first: a name may look like a path."""
    if (listed := find(source)) or not Path(source).is_absolute():
        return listed
    access.require_teacher("open a dataset by its path")
    return Path(source)


@st.cache_resource(max_entries=12, show_spinner="Reading the dataset…")
def read(source: str, stamp: object) -> Dataset:
    return load_named(source) if source in available() or find(source) else read_path(Path(source))


def load(source: str) -> Dataset:
    """By name or by absolute path, and afresh whenever its files have changed."""
    path = path_of(source)
    files = [path, *path.glob("*"), *path.glob("*/*"), *path.glob("*/*/*")] if path else []
    return read(
        source, [(str(f), f.stat().st_mtime_ns, f.stat().st_size) for f in files if f.exists()]
    )


def chosen_source() -> str:
    source = catalogue_name(view.get("dataset") or first_dataset())
    view.pin(dataset=source)
    return source


def source_of(run: Run) -> str | None:
    """What selects the run's dataset. Students are never told a path on the server."""
    source = run.record.source
    return source if source and (access.is_teacher() or not Path(source).is_absolute()) else None


def dataset_picker(width: int = 230) -> str:
    source, here = chosen_source(), available()
    options = list(dict.fromkeys([*here, *(CATALOGUE if access.is_teacher() else []), source]))

    def label(name: str) -> str:
        return name if name in here or Path(name).is_absolute() else f"{name} (download)"

    return view.choose(
        "Dataset",
        "dataset",
        options,
        format_func=label,
        width=width,
        help="Add your own on the Datasets page.",
    )


def datasets_picker() -> list[str]:
    source = chosen_source()
    options = list(dict.fromkeys([*available(), source]))
    return view.choose_several(
        "Datasets", "datasets", options, [source], help="Download or add more on the Datasets page."
    )


def open_dataset(source: str) -> Dataset:
    """The dataset, or an offer to download it and the end of the page. Never another dataset."""
    if source not in available() and not find(source) and not Path(source).is_absolute():
        about = CATALOGUE[source].description if source in CATALOGUE else ""
        st.info(
            f"**{plain(source)}** is not on this machine yet. {about}",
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
            view.go("nodes", dataset=source)
        raise PageEnds
    return dataset


def is_network(source: str) -> bool:
    if source in ("karate", *NETWORKS):
        return True
    with suppress(MDWError):  # a TU archive is never one, so it needn't be read to find out
        path = path_of(source)
        return (
            path is not None
            and path.suffix != ".zip"
            and path.is_file()
            and load(source).is_network
        )
    return False


def network_picker() -> str:
    """Follows the selected dataset if that is a network; else it remembers its own."""
    here, selected = available(), view.state().values.get("dataset", "")
    if is_network(selected) and view.state().values.get("followed") != selected:
        view.state().values |= {"followed": selected, "network": selected}
    source = catalogue_name(view.get("network", "karate"))
    view.pin(network=source)
    options = dict.fromkeys(
        [*filter(is_network, here), *(NETWORKS if access.is_teacher() else []), source]
    )
    return view.choose(
        "Network",
        "network",
        list(options),
        format_func=lambda name: (
            f"{name} (download)" if name in NETWORKS and name not in here else name
        ),
        width=190,
        help="Add your own on the Datasets page.",
    )


def open_network(source: str) -> Dataset:
    if not (dataset := open_dataset(source)).is_network:
        raise MDWError(f"{dataset.name} is a set of graphs. This page needs one network.")
    return dataset


def download_button(name: str, **style: Any) -> None:
    if access.is_teacher() and st.button(
        f"Download {plain(name)}", icon=":material/download:", **style
    ):
        with mistakes_as_sentences():
            download(name)


def download(name: str) -> None:
    access.require_teacher("download datasets")
    slot = st.empty()
    with slot.container():
        bar = st.progress(0.0, "Connecting…")
        st.button("Cancel")  # any click interrupts the page, and with it the download
    try:
        download_dataset(
            name,
            lambda done, total: bar.progress(
                done / total if total else 0.0, f"{done / 1e6:.1f} MB"
            ),
        )
    finally:
        slot.empty()
    view.put(
        **{"network" if name in NETWORKS and view.state().page == "nodes" else "dataset": name},
        adding=None,
    )
    st.rerun()


def offer_mutag() -> None:
    if "MUTAG" not in available():
        st.caption("MUTAG, the usual first dataset, is not on this machine yet.")
        download_button("MUTAG")


def add_dataset() -> None:
    """A TU name to download, or a path to open."""
    with st.form("add", border=False):
        typed = (
            st.text_input(
                "TU name, or the path of a file or folder",
                placeholder="COX2",
                help="Any name from the TUDataset collection, spelled as it is there.",
            )
            .strip()
            .strip('"')
        )
        pressed = st.form_submit_button("Open")
    st.caption(f"A file or folder dropped into {plain(datasets_folder())} is listed by itself.")
    if pressed and typed:
        with mistakes_as_sentences():
            open_typed(typed)


def open_typed(typed: str) -> None:
    access.require_teacher("add datasets")
    path = Path(typed).expanduser()
    if typed in available() or find(typed):
        source = load(typed).source
    elif path.exists() or len(path.parts) > 1 or path.suffix:
        source = load(str(path.resolve())).source
    else:
        return download(catalogue_name(typed))
    view.put(dataset=source, adding=None)
    st.rerun()
