"""Handing a view to the class."""

import os
from urllib.parse import urlencode

import streamlit as st

from mdw.ui import access
from mdw.ui.classroom import classroom


def class_link(page: str = "", query: dict[str, str] | None = None) -> str:
    room = classroom()
    code = {"code": room.student_code} if room else {}
    return f"{os.environ.get('MDW_CLASSROOM', '')}/{page}?{urlencode((query or {}) | code)}"


def class_seeds() -> range:
    room = classroom()
    return range(0, access.SEEDS_PER_SEAT * (room.seats if room else 0) + 1, access.SEEDS_PER_SEAT)


def share_button(page: str, query: dict[str, str]) -> None:
    if classroom() and access.is_teacher():
        with st.popover("Link for the class", icon=":material/share:", type="tertiary"):
            st.caption("This page as you see it, with the students' code.")
            st.code(class_link(page, query), language=None, wrap_lines=True)
