import streamlit as st

from fairshot import ui
from fairshot.features.finishing.controls.leaderboard_tabs import TABS

dataset = ui.current_dataset()
tab = ui.open_tab(list(TABS))
TABS[tab](dataset, st.container())
