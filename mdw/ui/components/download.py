"""Getting a dataset by its TU name, or by its path."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import streamlit as st

from mdw.datasets.catalogue import CATALOGUE, catalogue_name
from mdw.datasets.download import download_several
from mdw.datasets.loading import is_listed
from mdw.errors import MDWError
from mdw.home import datasets_folder
from mdw.ui import access, view
from mdw.ui.components.widgets import mistakes_as_sentences, plain
from mdw.ui.data import load
from mdw.words import in_a_row


def download_button(name: str, select: bool = False, **style: Any) -> None:
    if st.button(f"Download {plain(name)}", icon=":material/download:", **style):
        with mistakes_as_sentences():
            download(name)
            if select:
                view.put(dataset=name)
            st.rerun()


def download_missing_button(names: Iterable[str], **style: Any) -> None:
    """One button for all of these catalogue sets that are not here yet, if there are any."""
    missing = [name for name in names if name in CATALOGUE and not is_listed(name)]
    if not missing or not access.is_teacher():
        return
    label = missing[0] if len(missing) == 1 else f"the {len(missing)} missing datasets"
    style.setdefault("help", plain(f"{in_a_row(missing)}."))
    if st.button(f"Download {plain(label)}", icon=":material/download:", **style):
        with mistakes_as_sentences():
            download(*missing)
            st.rerun()


def download(*names: str) -> None:
    """What has arrived stays, whatever happens to the rest."""
    access.require_teacher("download datasets")
    slot = st.empty()
    with slot.container():
        bar = st.progress(0.0, "Connecting…")
        st.button("Cancel")  # any click interrupts the page, and with it the download

    def show(name: str, done: int, total: int) -> None:
        share = (names.index(name) + (done / total if total else 0)) / len(names)
        bar.progress(share, plain(f"{name}: {f'{done / 1e6:.1f} MB' if done else 'connecting…'}"))

    try:
        failures = download_several(list(names), show)
    finally:
        slot.empty()
    if failures:
        others = [name for name in names if not is_listed(name)][1:]
        raise MDWError(
            f"{failures[0]} Also missing: {in_a_row(others)}." if others else str(failures[0])
        )


def offer_mutag() -> None:
    if access.is_teacher() and not is_listed("MUTAG"):
        st.caption("MUTAG, the usual first dataset, is not on this machine yet.")
        download_button("MUTAG", select=True)


def add_dataset() -> None:
    """A TU name to download, or a path to open."""
    with st.form("add", border=False):
        typed = st.text_input(
            "TU name, or the path of a file or folder",
            placeholder="COX2",
            help="Any name from the TUDataset collection, spelled as it is there.",
        )
        pressed = st.form_submit_button("Open")
    st.caption(f"A file or folder dropped into {plain(datasets_folder())} is listed by itself.")
    if pressed and (typed := typed.strip().strip('"')):
        with mistakes_as_sentences():
            open_typed(typed)


def open_typed(typed: str) -> None:
    access.require_teacher("add datasets")
    path = Path(typed).expanduser()
    if is_listed(typed):
        source = load(typed).origin.source
    elif path.exists() or len(path.parts) > 1 or path.suffix:
        source = load(str(path.resolve())).origin.source
    else:
        download(source := catalogue_name(typed))
    view.put(dataset=source, adding=None)
    st.rerun()
