"""Renaming and deleting the chosen dataset."""

import streamlit as st

from mdw.api.datasets import delete_dataset, rename_dataset
from mdw.datasets.managing import is_own, own_path
from mdw.ui import access, view
from mdw.ui.components.widgets import mistakes_as_sentences, plain

ACTION = "rename or delete datasets"


def manage_menu(source: str) -> None:
    """It doesn't read the dataset, so a damaged one can be deleted too."""
    if not (access.is_teacher() and is_own(source)):
        return
    if st.button("Rename", icon=":material/edit:"):
        ask_name(source)
    if st.button("Delete", icon=":material/delete:"):
        confirm_delete(source)


@st.dialog("Rename the dataset")
def ask_name(source: str) -> None:
    with st.form("rename", border=False):
        name = st.text_input("New name", source, help="What the pages and commands will call it.")
        pressed = st.form_submit_button("Save the name", type="primary")
    if pressed:
        with mistakes_as_sentences():
            access.require_teacher(ACTION)
            view.put(dataset=rename_dataset(source, name))
            st.rerun()


@st.dialog("Delete the dataset")
def confirm_delete(source: str) -> None:
    with mistakes_as_sentences():
        access.require_teacher(ACTION)
        path = own_path(source)
        what = "link" if path.is_symlink() else "whole folder" if path.is_dir() else "file"
        st.write(
            f"This deletes **{plain(source)}**, which is the {what} {plain(path)}. Its runs stay, "
            "with their own copy of the data, until you delete them on the Train page."
        )
        if st.button("Delete for good", type="primary"):
            delete_dataset(source)
            view.put(dataset=None)
            st.rerun()
