"""Showing a verdict, on the Compare and Paper pages."""

import streamlit as st

from mdw.comparison.verdicts import Verdict
from mdw.ui import view
from mdw.ui.components.widgets import plain

FOREST = (
    "Each square is one dataset, with its own uncorrected 95% interval. The diamond is their mean, "
    "with the verdict's interval. Gaps within the grey margin don't matter."
)


def say(verdict: Verdict) -> None:
    finding = verdict.finding()
    before, _, after = str(verdict).partition(finding)
    st.markdown(f"**{plain(before + finding)}** {plain(after)}")


def optimistic_toggle() -> bool:
    return view.toggle(
        "The GIN paper's protocol (optimistic)",
        "optimistic",
        help="Shows how much choosing the epoch on the test folds flatters a score. Verdicts "
        "never use it.",
    )
