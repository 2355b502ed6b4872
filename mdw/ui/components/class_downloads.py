"""The teacher's downloads on the Class page."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from mdw.api.runs import list_runs
from mdw.classroom.records import run_table, vote_table
from mdw.classroom.rules import Person
from mdw.reports.tables import csv_file


def class_downloads(person: Person) -> None:
    if person.is_teacher:
        offer("Votes", lambda: vote_table(person), "Each student's first guess in each lesson.")
        offer("Runs", lambda: run_table(person, list_runs()), "Each student's runs and scores.")


def offer(label: str, table: Callable[[], pd.DataFrame], about: str) -> None:
    """The file is made at the click, so it has what arrived since the page was drawn."""
    st.download_button(
        label,
        lambda: csv_file(table()),
        f"class-{label.lower()}.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
        help=about,
    )
