import streamlit as st

from fairshot import ui
from fairshot.features.set_pieces.analysis import SetPieces
from fairshot.features.set_pieces.views import PARTS, set_pieces
from fairshot.features.team_style.analysis.teams import seasons, team
from fairshot.ui import teams

dataset = ui.current_dataset()
top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    team_id = teams.club(dataset)
    season, last = teams.span(seasons(dataset, team_id))
view = set_pieces(SetPieces(team(dataset, team_id, last, season=season)), teams.part(PARTS))
ui.present(view, top)
