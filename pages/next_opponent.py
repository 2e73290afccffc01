import streamlit as st

from fairshot import ui
from fairshot.features.team_style import views
from fairshot.features.team_style.analysis import USUAL_MATCHES, opponent
from fairshot.ui import filters, teams

dataset = ui.current_dataset()
top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    team_id = teams.opponent(dataset)
    last = filters.at_least(
        "Matches", USUAL_MATCHES, 1, "Their last so many. More make it easier to tell a habit from chance."
    )
view = views.opponent(opponent(dataset, team_id, last))
ui.present(view, top)
