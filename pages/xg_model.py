import streamlit as st

from fairshot import ui
from fairshot.analysis import model_quality, xg
from fairshot.tables import Has
from fairshot.views import xg_model

dataset = ui.current_dataset(needs=[Has.SHOTS])
quality = model_quality.model_quality(dataset)
view = xg_model.model_report(quality)
ui.answer(view)

refitting = f"_refit {dataset.id}"
if st.session_state.get(refitting) == quality.scored.pin.number:
    with ui.guarded(give_up=lambda: st.session_state.update({refitting: None})):
        xg.refit(dataset, after=quality.scored.pin.number)
        st.rerun()
elif not xg.up_to_date(dataset):
    st.button(
        "Refit on all the data",
        type="primary" if quality.scored.outgrown else "secondary",
        help="Until you refit, new matches are scored by the pinned model, and earlier shots keep their xG.",
        on_click=st.session_state.update,
        args=({refitting: quality.scored.pin.number},),
    )
if moved := model_quality.movement(dataset):
    with st.expander("What the last refit moved", expanded=bool(st.session_state.get(refitting))):
        ui.show(xg_model.what_moved(dataset, moved))

ui.blocks(view)
ui.footer(view)
