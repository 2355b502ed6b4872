import streamlit as st

from mdw.ui import view
from mdw.ui.learn.tour import save_button, show_tour
from mdw.ui.workers import load_pyg

LESSONS = {
    "images": "1 Images",
    "gcn": "2 GCN layer",
    "wl": "3 WL test",
    "attention": "4 Attention",
    "smoothing": "5 Over-smoothing",
    "fusion": "6 Fusion",
}

if (view.recall("lesson"), view.recall("step")) == ("smoothing", "cora"):
    view.put(lesson=None, step=None, tour="fall")  # this link's chart is in the tour

header = st.container(horizontal=True, vertical_alignment="center")
header.title("Learn", anchor=False, width="content")
if view.get("lesson"):
    with header:
        name = view.switch(
            "Lesson", "lesson", list(LESSONS), format_func=LESSONS.get, label_visibility="collapsed"
        )
        st.button("Back to the tour", on_click=view.put, kwargs={"lesson": None}, type="tertiary")
    view.pin(lesson=name)
    view.get("tour")  # so that the URL keeps the step to go back to
    load_pyg()
    from mdw.ui.learn.side_trips import take  # here, so that the tour waits for no torch

    take(name)
else:
    with header:
        st.container(key="tour-hint").caption(
            "A twenty-minute tour for people who have never seen a graph network. Press Next, or "
            "use the arrow keys."
        )
        st.button("Side trips", on_click=view.put, kwargs={"lesson": "images"}, type="tertiary")
        save_button()
    show_tour()
