import streamlit as st

from fairshot import ui
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.finder.controls import builder, sequences, video
from fairshot.features.finder.views import found as views
from fairshot.roles import Right
from fairshot.ui import session
from fairshot.ui.share import share

dataset = ui.current_dataset()
if session.may(Right.EDIT) and ui.open_tab(["Find", video.TAB]) == video.TAB:
    video.set_up(dataset)
else:
    top = st.container()
    found = sequences.found(dataset, builder.question(Plays(dataset)))
    rows = views.listing(found)
    view = views.answer(found, rows)
    with top:
        ui.answer(view)
    chosen = sequences.show(found, rows, view)
    ui.footer(view)
    share(view, *chosen)
