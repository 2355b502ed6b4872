"""The dashboard's navigation. Start it with `mdw app` or `streamlit run app.py`."""

import streamlit as st

from mdw.ui import server
from mdw.ui.classroom import classroom

PAGES = {
    "home": ("Home", "home"),
    "datasets": ("Datasets", "database"),
    "train": ("Train", "model_training"),
    "inspect": ("Inspect", "search"),
    "depth": ("Depth", "stacks"),
    "compare": ("Compare", "balance"),
    "predict": ("Predict", "science"),
    "paper": ("Paper", "article"),
    "nodes": ("Nodes & links", "hub"),
    "learn": ("Learn", "school"),
}
if classroom():
    PAGES["class"] = ("Class", "groups")


def main() -> None:
    server.run_page(
        [
            st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:")
            for name, (title, icon) in PAGES.items()
        ]
    )


# Under st.App, a deep link on a cold server goes through main(), not straight into pages/.
app = st.App(main, **server.app_options(PAGES))
