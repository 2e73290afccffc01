import streamlit as st

from fairshot import ui
from fairshot.analysis.leaderboard import leaderboard
from fairshot.tables import Has
from fairshot.ui import filters
from fairshot.ui.share import share
from fairshot.views import leaderboard as views

dataset = ui.current_dataset(needs=[Has.SHOTS])
top = st.container()
board = leaderboard(dataset, *filters.leaderboard_settings(dataset))
view = views.leaderboard(board)
with top:
    ui.answer(view)

if len(board.players):
    forest, table = view.blocks
    left, right = st.columns([3, 2], gap="large")
    with left:
        ui.blocks(view, [forest], on_pick=filters.choose("Player"))
    with right:
        player = filters.one_of("Player", board.players.set_index("player_id")["label"])
        shots = views.player_shots(board, player)
        ui.show(shots)
    ui.blocks(view, [table], on_pick=filters.choose("Player"))
    ui.footer(view)
    share(view, shots)
