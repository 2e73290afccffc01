import streamlit as st

from fairshot import ui
from fairshot.errors import NeedsData
from fairshot.features.recruitment.controls import lists
from fairshot.features.recruitment.views import lists as views
from fairshot.ui import choices

dataset = ui.current_dataset()
tab = ui.open_tab(["The list", "History and scores"])
top = st.container()
if not (kept := lists.chosen_list(dataset)):
    raise NeedsData("No list is saved yet. Add players to one from Search, or make one with “New list”.")
if tab == "The list":
    lists.edit(dataset, kept)
view = views.saved_list(dataset, kept) if tab == "The list" else views.record(dataset, kept)
ui.present(view, top, choices.choose("Player"))
