"""The tour on the Learn page. The browser turns its steps, and the URL follows."""

import streamlit as st

from mdw.figures.scripts import asset, script
from mdw.reports.tour import SCRIPTS, steps, tour_data, tour_page
from mdw.ui import view
from mdw.ui.components.graph import HTML
from mdw.ui.view.selection import set_aside

SIDE_TRIPS = {  # as a step offers each lesson
    "images": "the same sum on a picture",
    "gcn": "one GCN layer, in matrices",
    "wl": "what layers can't tell apart",
    "attention": "learning whom to listen to",
    "smoothing": "watch the states wash out",
    "fusion": "fusion on a real graph",
}


def linked_step() -> str:
    step = view.get("tour")
    if step not in (each.id for each in steps()):
        set_aside("tour", f"The tour has no step “{step[:60]}”.")
        return steps()[0].id
    view.accept("tour")
    return step


def show_tour() -> None:
    def chosen() -> None:
        if choice := st.session_state["tour"].get("choice"):
            view.put(tour=choice["step"], lesson=choice.get("lesson"))

    component = st.components.v2.component(
        "mdw_tour",
        html=HTML,
        js=script(*SCRIPTS, entry="renderTour"),
        css=asset("tour.css"),
        isolate_styles=False,  # plotly puts its styles in the page's head
    )
    data = tour_data() | {"lessons": SIDE_TRIPS, "step": linked_step()}
    component(key="tour", data=data, on_choice_change=chosen)


def save_button() -> None:
    st.download_button(
        "Save",
        tour_page,
        "graph-networks-tour.html",
        "text/html",
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
        help="The tour as one HTML file for a course page. It needs no server and no network.",
    )
