import streamlit as st

from fairshot import ui
from fairshot.errors import NeedsData
from fairshot.features.players import controls as player_controls
from fairshot.features.recruitment import controls, views
from fairshot.needs import Has

dataset = ui.current_dataset()
tab = ui.open_tab(["Players", "Most like", "Saved lists"])
top = st.container()
pool, wanted, keys, by = controls.settings(dataset)

if tab == "Players":
    view = views.shortlist(pool, wanted, keys, by)
elif tab == "Most like":
    with st.container(horizontal=True):
        like = controls.model_player(pool, by)
        matters = player_controls.matters() if Has.ALL_EVENTS in dataset.has else None
    view = views.most_like(pool, wanted, keys, like, matters)
elif kept := controls.chosen_list(pool, wanted, by):
    view = views.saved_list(pool, kept, keys, by)
else:
    raise NeedsData("No list is saved yet. Add one with “New list”, then write a note on each player and share it.")
ui.present(view, top)
