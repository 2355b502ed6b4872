"""What is compared, on what, and on which folds."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.paper.experiments import DOWNLOADS, SUITE
from mdw.tasks.given_splits import SHAPE, with_splits
from mdw.ui import access, view
from mdw.ui.components.dataset_picker import datasets_picker
from mdw.ui.components.download import download_missing_button
from mdw.ui.components.run_picker import open_run
from mdw.ui.data import listed
from mdw.words import counted


def chosen_sources() -> list[str]:
    here = set(listed())
    at_hand = [name for name in SUITE if name in here]
    whole = view.toggle(
        "The suite",
        "suite",
        help=f"All {len(at_hand)} sets that are at hand, of those that the Paper page uses.",
    )
    if not whole:
        return datasets_picker()
    count = counted(len(at_hand), "set")
    st.caption(f"{count} at hand", width="content", help=", ".join(at_hand) or None)
    download_missing_button(DOWNLOADS)
    return at_hand


def own_folds(
    row: DeltaGenerator, datasets: list[Dataset], task: str
) -> tuple[list[Dataset], bool]:
    """With the folds of an uploaded file or of a linked run; and whether there are such folds."""
    # The session keeps the file, since an uploader forgets it with the page.
    owner, file = st.session_state.get("folds-in-use", ("", None))
    having = [data.name for data in datasets if data.fingerprint == owner]
    if having and len(datasets) > 1:
        row.button("Go back to the usual folds", on_click=forget_folds)
        raise MDWError(f"Your own folds are for {having[0]} alone, so no other dataset can join.")
    if len(datasets) != 1 or task == "link":
        return datasets, False
    (data,), linked = datasets, view.get("folds-of")
    file = file if having else None  # its numbers would mean other graphs in other data
    st.session_state["folds-in-use"] = data.fingerprint if file or linked else "", file
    folds_popover(row, data, bool(file or linked))
    if file:
        access.require_teacher("upload files")
        return [with_splits(data, file.getvalue(), file.name)], True
    if not linked:
        return datasets, False
    run = open_run(linked)
    if run.record.fingerprint != data.fingerprint or run.settings.split != "given":
        raise MDWError(f"Run {run.id} has no supplied folds for {data.name}.")
    return [replace(data, roles=run.roles)], True


def folds_popover(row: DeltaGenerator, data: Dataset, on: bool) -> None:
    key = f"folds-file-{data.fingerprint[:12]}-{st.session_state.get('folds-forgotten', 0)}"

    def changed() -> None:
        view.put(**{"folds-of": None})
        st.session_state["folds-in-use"] = data.fingerprint, st.session_state[key]

    label = "Own folds: on" if on else "Own folds"
    with row.popover(label, icon=":material/upload_file:", key="own-folds"):
        st.file_uploader(
            "Folds from a file, in place of Folds and Split",
            type="json",
            key=key,
            max_upload_size=50,
            disabled=not access.is_teacher(),
            on_change=changed,
            help=f"JSON: {SHAPE}, or the format of Errica et al.",
        )
        if on:
            st.button("Go back to the usual folds", on_click=forget_folds)


def forget_folds() -> None:
    view.put(**{"folds-of": None})
    st.session_state.pop("folds-in-use", None)
    st.session_state["folds-forgotten"] = st.session_state.get("folds-forgotten", 0) + 1
