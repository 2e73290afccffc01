import streamlit as st

from fairshot import ui
from fairshot.tables import Has
from fairshot.ui.leaderboard_tabs import TABS

dataset = ui.current_dataset(needs=[Has.SHOTS])
with ui.open_tab(list(TABS)) as tab:
    TABS[tab](dataset, st.container())
