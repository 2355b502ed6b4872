from functools import partial

import streamlit as st

from mdw.ui import access, view
from mdw.ui.components.dataset_picker import dataset_picker, open_dataset
from mdw.ui.components.download import add_dataset
from mdw.ui.components.upload import import_panel
from mdw.ui.components.widgets import heading
from mdw.ui.datasets.gallery import gallery
from mdw.ui.datasets.managing import manage_menu
from mdw.ui.datasets.summary import audit_list, overview, statistics, warnings

adding = access.is_teacher() and bool(view.get("adding"))
with heading("Add a dataset" if adding else "Datasets"):
    st.space("stretch")
    if adding:
        st.button("Back", icon=":material/arrow_back:", on_click=lambda: view.put(adding=None))
    else:
        source = dataset_picker(networks_too=True, width=280)
        if access.is_teacher():
            st.button("Add a dataset", icon=":material/add:", on_click=lambda: view.put(adding=1))
        manage_menu(source)

if adding:
    titles = {"upload": "Upload your files", "name": "By TU name or path"}
    view.tabs("way", {"upload": import_panel, "name": add_dataset}, titles)
else:
    dataset = open_dataset(source)
    answer = st.markdown(said := overview(dataset))
    shows = {"graphs": gallery, "numbers": statistics, "audit": audit_list}
    titles = {"graphs": "Browse", "numbers": "Statistics", "audit": "Audit"}
    view.tabs("about", {key: partial(show, dataset) for key, show in shows.items()}, titles)
    if found := warnings(dataset):  # last, since the first audit of a large set takes a while
        answer.markdown(f"{said} :orange[{found}]")
