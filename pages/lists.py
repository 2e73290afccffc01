import streamlit as st

from fairshot import ui
from fairshot.features.recruitment.controls import lists
from fairshot.features.recruitment.views import lists as views
from fairshot.ui import choices

dataset = ui.current_dataset()
tab = ui.open_tab(["The list", "History and scores"])
top = st.container()
if not (kept := lists.chosen_list(dataset)):
    said = "No list is saved yet. Add players to one from Search, or make one with “New list”."
    ui.empty_state(said, "search", "Search for players")
elif tab == "The list":
    lists.edit(dataset, kept)
    ui.present(views.saved_list(dataset, kept), top, choices.choose("Player"))
else:
    ui.present(views.record(dataset, kept), top)
