"""The dashboard's navigation. Start it with `mdw app` or `streamlit run app.py`."""

import streamlit as st

from mdw.classroom.room import classroom
from mdw.server.routes import app_options, load_first_page

PAGES = {
    "home": ("Home", "home"),
    "datasets": ("Datasets", "database"),
    "train": ("Train", "model_training"),
    "inspect": ("Inspect", "search"),
    "depth": ("Depth", "stacks"),
    "learn": ("Learn", "school"),
    "compare": ("Compare", "balance"),
    "predict": ("Predict", "science"),
    "nodes": ("Nodes & links", "hub"),
    "paper": ("Paper", "article"),
}
IN_SIGHT = 6  # the others are under "More"
if classroom():
    PAGES["class"] = ("Class", "groups")


def main() -> None:
    load_first_page()
    from mdw.ui.frame import run_page  # here, so that the server listens before it has loaded

    pages = [
        st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:")
        for name, (title, icon) in PAGES.items()
    ]
    run_page({"": pages[:IN_SIGHT], "More": pages[IN_SIGHT:]})


# Under st.App, a deep link on a cold server goes through main(), not straight into pages/.
app = st.App(main, **app_options())
