import streamlit as st

from fairshot import ui
from fairshot.analysis.action_values import METHODS, valued
from fairshot.analysis.win_chances import win_chances
from fairshot.tables import Has
from fairshot.ui import draw, filters, value_controls
from fairshot.ui.share import share
from fairshot.views import action_values as views
from fairshot.views.win_chances import quality

dataset = ui.current_dataset(needs=[Has.SHOTS])
top, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")

with ui.open_tab(["Players", "Teams", "One player", "Top actions", "Models", "Win probability"]) as tab:
    if tab == "Win probability":
        view = quality(win_chances(dataset))
    else:
        with controls:
            why = "xT takes seconds. The others take up to a minute for a season, once."
            method = filters.one_of("Method", {key: method.label for key, method in METHODS.items()}, help=why)
        values = valued(dataset, method)
        with controls:
            found, shown = value_controls.settings(values)
        if tab == "Models":
            view = views.models(values)
        elif tab == "Top actions":
            view = views.top_actions(found, shown)
        elif tab == "One player":
            view = views.player(found, value_controls.player(found, shown), shown)
        else:
            view = views.ranking(found, "team" if tab == "Teams" else "player", shown)
    draw.answer_first(top, view)
    share(view)
