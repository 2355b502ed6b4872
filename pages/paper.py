from functools import partial

import streamlit as st

from mdw.paper.findings import answer, method_note
from mdw.paper.results import stored
from mdw.ui import paper, view

TITLES = {"answer": "The answer", "why": "Why", "claims": "The claims", "rerun": "Rerun"}
PARTS = {
    "answer": {"answer": ("", paper.answer)},
    "why": {
        "inside": ("Switched off", paper.inside),
        "ablation": ("Each idea alone", paper.ablation),
        "causes": ("When they help", paper.causes),
        "readings": ("Other readings", paper.readings),
        "depth": ("Depth", paper.depth),
    },
    "claims": {
        "claims": ("Claim by claim", paper.claims),
        "accuracy": ("Accuracy", paper.accuracy),
        "datasets": ("Datasets", paper.statistics),
    },
    "rerun": {"rerun": ("", paper.rerun)},
}

results = stored()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Does the paper hold?", anchor=False, width="content")
    st.markdown(
        f":blue-badge[Stored results] :gray[{method_note(results)}]".removesuffix(":gray[]")
    )
st.markdown(f"**{answer(results)[0]}**")

shows = {}
for tab, parts in PARTS.items():
    if (linked := view.get("section")) in parts and linked != tab:  # a link may name a part
        view.put(section=tab, part=linked)
    filled = {key: (title, partial(show, results)) for key, (title, show) in parts.items()}
    shows[tab] = partial(view.one_of, "part", filled)
view.tabs("section", shows, TITLES)
