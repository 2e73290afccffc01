import streamlit as st

from fairshot import ui
from fairshot.features.dossier import analysis, controls
from fairshot.features.dossier.views.dossier import of_finishing
from fairshot.features.finishing.analysis.forecast import forecast
from fairshot.features.players import controls as player_controls
from fairshot.features.players.analysis import alike, player
from fairshot.features.players.views import finishing
from fairshot.features.players.views.alike import most_like
from fairshot.ui import address, choices
from fairshot.ui.share import share

dataset = ui.current_dataset()
tab = (
    ui.open_tab(["Dossier", "Compare", "Most like", "Action values", "Finishing"])
    if analysis.is_possible(dataset)
    else "Finishing"
)
top, who, more = st.container(), st.container(horizontal=True), st.container(horizontal=True)
if tab == "Finishing":
    with more:
        selection = player_controls.selection(dataset)
    expected = forecast(dataset, selection)
    with who:
        chosen, others = player_controls.players(expected)
    shown = [finishing.comparison(player.comparison(expected, [chosen, *others]))] if others else []
    shown.append(of_finishing(dataset, chosen, selection))
else:
    with who:
        chosen, season = controls.player(dataset)
        if tab == "Most like":
            found, scope = alike.in_season(dataset, chosen, season, player_controls.matters())
            shown = [most_like(dataset, found, scope, address.last("other"))]
        else:
            shown = [
                {"Dossier": controls.whole, "Compare": controls.compared}.get(tab, controls.valued)(
                    dataset, chosen, season
                )
            ]

with top:
    ui.answer(shown[0])
ui.blocks(shown[0], on_pick=choices.choose("Other") if tab == "Most like" else None)
for view in shown[1:]:
    st.divider()
    ui.answer(view)
    ui.blocks(view)
ui.footer(shown[0])
share(*shown)
