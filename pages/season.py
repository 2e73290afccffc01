import streamlit as st

from fairshot import ui
from fairshot.features.outlook import controls
from fairshot.features.outlook.analysis.outlook import outlook
from fairshot.features.outlook.views import outlook as views
from fairshot.features.outlook.views import record, standing
from fairshot.ui import choices

dataset = ui.current_dataset()
tab = ui.open_tab(["Outlook", "Table", "Ratings", "Coming matches", "Record"])
top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    league, team_id = controls.league_and_team(dataset)
    controls.rules(league)

if tab == "Table":
    view = standing.table(league, team_id)
elif tab == "Ratings":
    view = standing.ratings(league, team_id)
elif tab == "Record":
    view = record.record(league)
elif (ahead := outlook(dataset, league.competition, league.season)).coming.empty:
    view = standing.final_table(league, team_id)
    controls.back_to_halfway(league, team_id, tab)
elif tab == "Outlook":
    view = views.outlook(ahead, team_id)
else:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        match = controls.next_match(ahead, team_id)
        controls.freeze(ahead)
    view = views.coming(ahead, team_id, match)
ui.present(view, top, choices.choose("Team"))
