"""The yardstick for Fairshot's pages: a Streamlit app with one control, one Plotly chart and one table."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

seed = st.selectbox("Sample", range(10))
rows = pd.DataFrame(np.random.default_rng(seed).normal(size=(100, 4)), columns=list("abcd"))
st.plotly_chart(go.Figure(go.Scatter(x=rows["a"], y=rows["b"], mode="markers")))
st.dataframe(rows)
