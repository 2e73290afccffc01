import streamlit as st

from fairshot import ui
from fairshot.features.players import controls as player_controls
from fairshot.features.recruitment.controls import shortlist as controls
from fairshot.features.recruitment.views import shortlist as views
from fairshot.needs import Has

dataset = ui.current_dataset()
dataset.require(Has.SHOTS)
tab = ui.open_tab(["Players", "Most like"])
top = st.container()
pool, wanted, keys, by = controls.settings(dataset)

if tab == "Players":
    view = views.shortlist(pool, wanted, keys, by)
else:
    with st.container(horizontal=True):
        like = controls.model_player(pool, by)
        matters = player_controls.matters() if Has.ALL_EVENTS in dataset.has else None
    view = views.most_like(pool, wanted, keys, like, matters)
ui.present(view, top)
