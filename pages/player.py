import streamlit as st

from fairshot import ui
from fairshot.features.finishing.analysis.forecast import forecast
from fairshot.features.players import controls as player_controls
from fairshot.features.players import views
from fairshot.features.players.analysis import player
from fairshot.ui.share import share

dataset = ui.current_dataset()
top, who, which_shots = st.container(), st.container(horizontal=True), st.container(horizontal=True)
with which_shots:
    selection = player_controls.selection(dataset)
expected = forecast(dataset, selection)
with who:
    chosen, others = player_controls.players(expected)

shown = [views.profile(player.profile(expected, chosen))]
if others:
    shown.insert(0, views.comparison(player.comparison(expected, [chosen, *others])))
with top:
    ui.answer(shown[0])
ui.blocks(shown[0])
if others:
    st.divider()
    ui.answer(shown[1])
    ui.blocks(shown[1])
ui.footer(shown[0])
share(*shown)
