import streamlit as st

from fairshot import ui
from fairshot.features.data.analysis.contents import contents
from fairshot.features.data.controls import checks, identities, manage, overlaps, reread, upload
from fairshot.features.data.views import data
from fairshot.features.feeds import controls as feeds
from fairshot.ui import address, deleting
from fairshot.ui.share import share

dataset = ui.chosen_dataset()
with st.container(border=True):
    upload.upload_form(dataset)
feeds.set_up(dataset)
manage.actions(dataset)

if dataset:
    with ui.guarded():
        overlaps.ask(dataset)
        reread.accents(dataset)
        view = data.what_was_read(contents(ui.current_dataset()))
        ui.show(view)
        share(data.for_sharing(view))
        identities.show(dataset)
        checks.show(dataset)
        reread.mappings(dataset)
        manage.season_editor(dataset)
    manage.history(dataset)
elif address.get(address.DATASET):
    with ui.guarded():
        ui.current_dataset()
deleting.recently_deleted()
