import streamlit as st

from fairshot import ui
from fairshot.features.finishing.controls.leaderboard_tabs import TABS
from fairshot.tables import Has

dataset = ui.current_dataset(needs=[Has.SHOTS])
tab = ui.open_tab(list(TABS))
TABS[tab](dataset, st.container())
