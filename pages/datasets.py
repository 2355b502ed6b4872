import streamlit as st

from mdw.ui import access, view
from mdw.ui.components.dataset_picker import dataset_picker, open_dataset
from mdw.ui.components.download import add_dataset
from mdw.ui.components.upload import import_panel, rejected_rows
from mdw.ui.components.widgets import plain
from mdw.ui.datasets.gallery import gallery
from mdw.ui.datasets.managing import manage_menu
from mdw.ui.datasets.summary import audit_list, distributions, numbers

adding = access.is_teacher() and bool(view.get("adding"))
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Add a dataset" if adding else "Datasets", width="content")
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
    credit = f" :gray[{plain(dataset.origin.credit)}]" if dataset.origin.credit else ""
    about = f" · {plain(dataset.origin.description)}" if dataset.origin.description else ""
    st.markdown(f"**{plain(dataset.name)}**{about}{credit}")
    numbers(dataset)
    rejected_rows(dataset)
    column = gallery(dataset)
    distributions(dataset, column)
    audit_list(dataset)
