"""The yardstick for pages: a Streamlit page with a few controls, a chart and a table."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mdw.server.sockets import send_without_delay

st.cache_resource(send_without_delay)()  # or a rerun would be 40 ms of waiting
st.title("A plain page")
for number in range(5):
    st.selectbox(f"Choice {number}", range(10))
table = pd.DataFrame({"x": range(50), "y": range(50)})
st.plotly_chart(go.Figure(go.Scatter(x=table.x, y=table.y)))
st.dataframe(table)
