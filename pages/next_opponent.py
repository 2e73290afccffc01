import streamlit as st

from fairshot import ui
from fairshot.features.opponent.analysis.briefing import has_events, scouted
from fairshot.features.opponent.analysis.shots import opponent
from fairshot.features.opponent.views import briefing, shots
from fairshot.methods.team.coverage import USUAL_MATCHES
from fairshot.needs import Has
from fairshot.ui import filters, teams

dataset = ui.current_dataset()
tab = ui.open_tab(["Briefing", "Shots"]) if Has.ALL_EVENTS in dataset.has else "Shots"
top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    team_id = teams.opponent(dataset)
    last = filters.at_least(
        "Matches", USUAL_MATCHES, 1, "Their last so many. More make it easier to tell a habit from chance."
    )
if tab == "Briefing" and has_events(dataset, team_id, last):
    view = briefing.briefing(scouted(dataset, team_id, last), teams.part(briefing.PARTS))
else:
    view = shots.opponent(opponent(dataset, team_id, last))
ui.present(view, top)
