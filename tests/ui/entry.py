"""Runs one page as app.py does. AppTest on app.py itself would pass without running anything."""

import streamlit as st

from app import PAGES
from mdw.home import APP_FOLDER
from mdw.ui.server import run_page

wanted = st.session_state.get("test-page", "home")
run_page([st.Page(APP_FOLDER / "pages" / f"{name}.py", default=name == wanted) for name in PAGES])
