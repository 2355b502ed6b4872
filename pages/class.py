import streamlit as st

from mdw.api.runs import identity
from mdw.classroom.results import seed_table
from mdw.classroom.room import Classroom
from mdw.figures.seeds import seed_chart
from mdw.ui import access, view
from mdw.ui.components.charts import chart
from mdw.ui.components.class_downloads import class_downloads
from mdw.ui.components.dataset_picker import dataset_picker, open_graphs
from mdw.ui.components.progress import start_button, usual_plan
from mdw.ui.components.run_picker import all_runs, runs_on
from mdw.ui.components.sharing import show_link
from mdw.ui.components.widgets import heading
from mdw.ui.data import identity_of

person = access.person()
room = person.room
assert room  # the page is only listed in a classroom

with (controls := heading("Class")):
    source = dataset_picker()
dataset = open_graphs(source)
if ids := start_button(controls, f"Train with my seed, {person.seed}", usual_plan(dataset)):
    view.go("train", runs=ids, models=None, run=None)
with controls:
    class_downloads(person)

st.markdown(
    "Everybody runs the same experiment, each with a seed of their own. Is the gap between two "
    "models larger than the gap between you and your neighbour?"
)
if person.is_teacher:
    show_link(room, "class", {"dataset": source})


@st.fragment(run_every=5)
def results(room: Classroom) -> None:
    if identity_of(source) != identity(dataset):
        st.rerun()  # it has changed or is no longer shared, which the page itself will say
    table = seed_table(runs_on(source, all_runs()), room)
    if table.empty:
        st.info("Nobody has finished a run on this dataset yet. Results appear as they arrive.")
    for metric, rows in table.groupby("metric"):
        chart(
            seed_chart(rows, person.seat),
            f"class-{metric}",
            "One dot for each person's finished run; yours is ringed. Beside each name: the mean "
            "± SD between people. Other settings than the defaults appear once two people share "
            "them.",
        )


results(room)
