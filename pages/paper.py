from functools import partial

import streamlit as st

from mdw.paper.findings import method_note
from mdw.paper.results import stored
from mdw.ui import paper, view

SECTIONS = {
    "answer": ("The answer", paper.answer),
    "claims": ("Claims", paper.claims),
    "ablation": ("Each idea", paper.ablation),
    "inside": ("Switched off", paper.inside),
    "readings": ("Other readings", paper.readings),
    "causes": ("When they help", paper.causes),
    "depth": ("Depth", paper.depth),
    "accuracy": ("Accuracy", paper.accuracy),
    "datasets": ("Datasets", paper.statistics),
    "rerun": ("Rerun", paper.rerun),
}

results = stored()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Does the paper hold?", width="content")
    st.markdown(
        f":blue-badge[Stored results] :gray[{method_note(results)}]".removesuffix(":gray[]")
    )
view.tabs(
    "section",
    {key: partial(show, results) for key, (_, show) in SECTIONS.items()},
    {key: title for key, (title, _) in SECTIONS.items()},
)
