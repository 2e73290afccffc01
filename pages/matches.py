import streamlit as st

from fairshot import ui
from fairshot.features.match import controls as templates
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match
from fairshot.features.season.analysis.season import season
from fairshot.features.season.views import season_table
from fairshot.needs import Has
from fairshot.presentation.view import EVERYTHING
from fairshot.ui import choices, teams

dataset = ui.current_dataset()
tab = ui.open_tab(["Match", "Season"])
top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    team_id = teams.club(dataset)
    with st.container(width=360):
        match_id = choices.one_of("Match", match.match_labels(dataset, team_id), pin=True)
    if tab == "Match":
        offered = match.PARTS if Has.ALL_EVENTS in dataset.has else match.OF_SHOTS
        parts = choices.several("Sections", tuple(offered), "Of the page and its report.", match.PARTS.__getitem__)
        templates.manage(dataset, team_id, parts)

story = match_story(dataset, match_id, team_id)
if tab == "Match":
    view = match.match(story, parts, teams.part(match.LONG_PARTS) if story.teams else EVERYTHING)
else:
    view = season_table(season(dataset, story.side["competition"], story.side["season"]), team_id)
ui.present(view, top)
