"""A network is a dataset like any other, so this address leads to Train or to Depth."""

import streamlit as st

from mdw.ui import view
from mdw.ui.components.dataset_picker import usual_network

link = st.query_params.to_dict()
values = {key.removeprefix("network-"): value for key, value in link.items()}
if link:
    values["models"] = ",".join([values.pop("model", "gcn"), values.pop("beside", "")]).strip(",")
values["dataset"] = values.pop("network", "") or usual_network()
page = "depth" if values.pop("part", "") == "depth" else "train"
view.go(page, **values)
