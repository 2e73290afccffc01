import streamlit as st

from fairshot import ui
from fairshot.features.skills import controls
from fairshot.features.skills.views.model import model
from fairshot.ui.share import share

dataset = ui.current_dataset()
tab = ui.open_tab(["Leaderboard", "The expectation"])
top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    key = controls.skill()
    view = controls.chosen_board(dataset, key) if tab == "Leaderboard" else model(dataset, key)
with top:
    ui.answer(view)
ui.blocks(view, on_pick=controls.open_dossier)
ui.footer(view)
if view.blocks:
    share(view)
