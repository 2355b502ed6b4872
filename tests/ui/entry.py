"""Runs one page as app.py does. AppTest on app.py itself would pass without running anything."""

import streamlit as st

from app import PAGES
from mdw.ui.frame import run_page
from mdw.ui.view import page_file

st.set_option("client.showErrorDetails", "full")  # so that a failing test says why
wanted = st.session_state.get("test-page", "home")
run_page({"": [st.Page(page_file(name), default=name == wanted) for name in PAGES]})
