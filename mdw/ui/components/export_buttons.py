"""The buttons that hand results to the user as files."""

from collections.abc import Callable, Collection
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from mdw.api.exporting import export_zip
from mdw.api.predicting import predict
from mdw.api.runs import Run
from mdw.comparison.comparison import compare_runs
from mdw.prediction.network_answers import TOP_LINKS, unlabelled, why_no_ranking
from mdw.reports.tables import csv_file
from mdw.ui.components.widgets import ASSETS, plain

SAVE_JS = (ASSETS / "save.js").read_text("utf-8")


def file_button(label: str, make: Callable[[], bytes], name: str, mime: str, **more: Any) -> None:
    """For a file that depends on what is typed.

    Streamlit's own button would give the file from before the typing. An ordinary one runs the page
    first, and then a hidden one hands the file over.
    """
    if not st.button(label, **more):
        return
    with st.spinner("Making the file…"):
        data = make()
    key = f"file-{uuid4().hex}"
    with st.container(key="saving"):
        st.download_button(label, data, name, mime, key=key, on_click="ignore")
        st.components.v2.component("mdw_save", js=SAVE_JS)(data=key)


def export_button(
    runs: list[Run], chosen: Collection[str] = (), margin: float | None = None
) -> None:
    whole = bool(runs) and all(run.status == "done" for run in runs)
    file_button(
        "Export",
        lambda: export_zip(compare_runs(runs, chosen, margin)),
        "mdw-export.zip",
        "application/zip",
        icon=":material/download:",
        disabled=not whole,
        help="Figures, tables, predictions, weights, a methods paragraph and a rerun script. "
        "Needs every fold finished.",
    )


def csv_button(label: str, table: pd.DataFrame, name: str, icon: str | None = None) -> None:
    file_button(label, lambda: csv_file(table), name, "text/csv", icon=icon)


def answers_button(run: Run) -> None:
    """What a run on a network predicts within it."""
    if run.settings.task == "link":
        label, name = "Likeliest missing links", "missing-links.csv"
        about = f"The best {TOP_LINKS:,} pairs that are not joined, by name."
        refusal = why_no_ranking(run.dataset)
    else:
        label, name = "Unlabelled nodes", "unlabelled-nodes.csv"
        about = "Their predictions: the mean of the fold models, and their spread."
        refusal = "" if len(unlabelled(run)) else "Every node of this network is labelled."
    if run.status != "done":
        refusal = "It needs every fold finished."
    st.download_button(
        label,
        lambda: csv_file(predict(run)),
        name,
        "text/csv",
        icon=":material/download:",
        disabled=bool(refusal),
        on_click="ignore",
        help=plain(refusal or about),
    )
