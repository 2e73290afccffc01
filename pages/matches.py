import streamlit as st

from fairshot import ui
from fairshot.analysis.match import match_story
from fairshot.analysis.season import season
from fairshot.tables import Has
from fairshot.ui import filters, teams, templates
from fairshot.ui.share import share
from fairshot.views import match
from fairshot.views.season import season_table

dataset = ui.current_dataset(needs=[Has.SHOTS])
top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    team_id = teams.club(dataset)
    match_id = filters.one_of("Match", match.match_labels(dataset, team_id))
    parts = filters.several("Sections", tuple(match.PARTS), "Of the page and its report.", match.PARTS.__getitem__)
    templates.manage(dataset, team_id, parts)

story = match_story(dataset, match_id, team_id)
with ui.open_tab(["Match", "Season"]) as tab:
    if tab == "Match":
        view = match.match(story, parts)
    else:
        view = season_table(season(dataset, story.side["competition"], story.side["season"]), team_id)
    with top:
        ui.answer(view)
    ui.blocks(view)
    ui.footer(view)
    share(view)
