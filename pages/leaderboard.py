import streamlit as st

from fairshot import ui
from fairshot.tables import Has
from fairshot.ui.leaderboard_tabs import TABS

dataset = ui.current_dataset(needs=[Has.SHOTS])
tab = ui.open_tab(list(TABS))
TABS[tab](dataset, st.container())
