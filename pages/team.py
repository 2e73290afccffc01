import streamlit as st

from fairshot import ui
from fairshot.features.team_style.analysis.teams import seasons, team
from fairshot.features.team_style.views.team import THROUGH_THE_SEASON, measure_labels, parts, team_profile
from fairshot.presentation.view import EVERYTHING
from fairshot.ui import choices, teams

dataset = ui.current_dataset()
top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    team_id = teams.club(dataset)
    season, last = teams.span(seasons(dataset, team_id))
    chosen = team(dataset, team_id, last, season=season)
shown, followed = teams.part(parts()), ""
if shown in (THROUGH_THE_SEASON, EVERYTHING):
    followed = choices.one_of(
        "Follow", measure_labels(chosen), help="The measure that is drawn match by match.", width=300
    )
ui.present(team_profile(chosen, followed, shown), top)
