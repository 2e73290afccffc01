"""The yardstick for Fairshot's pages: a Streamlit app with one control, one Vega-Lite chart and one table."""

import numpy as np
import pandas as pd
import streamlit as st

seed = st.selectbox("Sample", range(10))
rows = pd.DataFrame(np.random.default_rng(seed).normal(size=(100, 4)), columns=list("abcd"))
places = {"x": {"field": "a", "type": "quantitative"}, "y": {"field": "b", "type": "quantitative"}}
st.vega_lite_chart(rows, {"mark": "circle", "encoding": places})
st.dataframe(rows)
