import streamlit as st

from fairshot import ui
from fairshot.features.action_values import controls as value_controls
from fairshot.features.action_values.analysis.action_values import METHODS, models_of, valued
from fairshot.features.action_values.analysis.win_chances import MODEL, win_chances
from fairshot.features.action_values.views import action_values as views
from fairshot.features.action_values.views.win_chances import quality
from fairshot.features.xg.controls import refitting
from fairshot.ui import choices

dataset = ui.current_dataset()
tab = ui.open_tab(["Players", "Teams", "One player", "Top actions", "Models", "Win probability"])
top, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")

if tab == "Win probability":
    view, models = quality(win_chances(dataset)), [MODEL]
else:
    with controls:
        why = "xT takes seconds. The others take up to a minute for a season, once."
        method = choices.one_of(
            "Method", {key: method.label for key, method in METHODS.items()}, help=why, resets=["actions"]
        )
    values, models = valued(dataset, method), models_of(method)
    if tab == "Models":
        view = views.models(values)
    else:
        with controls:
            sums, shown = value_controls.settings(values, of_players=tab != "Teams")
        if tab == "Top actions":
            view = views.top_actions(sums, shown)
        elif tab == "One player":
            view = views.player(sums, value_controls.player(sums, shown), shown)
        else:
            view = views.ranking(sums, "team" if tab == "Teams" else "player", shown)
for model in models:
    refitting.with_what_moved(dataset, model)
ui.present(view, top)
