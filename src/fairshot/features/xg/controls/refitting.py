"""Fitting a pinned model again, and choosing the reference models that a fit starts from."""

from typing import Any

import streamlit as st

from fairshot import ui
from fairshot.datasets.dataset import Dataset
from fairshot.features.xg.analysis import model_quality, references, xg
from fairshot.features.xg.analysis.pinning import Pinned
from fairshot.features.xg.views import model_notes, xg_model
from fairshot.roles import Right
from fairshot.ui import session, text

_OTHERS = {
    "statsbomb": "StatsBomb's open data, which has freeze frames and exact placements. For non-commercial use only",
    "understat": "Understat's, for shots without a freeze frame. It comes with no licence",
}


def button(dataset: Dataset, model: Pinned[Any], urged: bool = False) -> bool:
    """Drawn only if a refit would change something. Returns whether the version in use was asked for here."""
    wanted, version = f"_refit {model.kind} {dataset.id}", model.next_version(dataset)
    if st.session_state.get(wanted) == version or model.being_refitted(dataset):
        with ui.guarded(give_up=lambda: st.session_state.update({wanted: None})):
            model.refit(dataset, version)
            st.rerun()
    elif session.may(Right.EDIT) and not model.up_to_date(dataset):
        st.button(
            "Refit on all the data" if model is xg.MODEL else f"Refit the {model.title}",
            key=f"refit {model.kind} {dataset.id} {version}",
            type="primary" if urged else "secondary",
            help="Until you refit, new matches are scored by the pinned model, and earlier figures do not move.",
            on_click=st.session_state.update,
            args=({wanted: version},),
        )
    return bool(st.session_state.get(wanted) == version - 1)


def with_what_moved(dataset: Dataset, model: Pinned[Any]) -> None:
    if button(dataset, model):
        with ui.guarded():
            if moved := model.moved(dataset):
                text.note(model_notes.what_moved(moved), "success")


def of_xg(dataset: Dataset) -> None:
    scored = xg.scored(dataset)
    with st.container(), ui.guarded():
        if gain := model_quality.refit_gain(dataset):
            text.note(model_notes.of_gain(gain))
    just_now = button(dataset, xg.MODEL, scored.outgrown or scored.outdated)
    if moved := xg.MODEL.moved(dataset):
        with st.expander("What the last refit moved", expanded=just_now):
            ui.show(xg_model.what_moved(dataset, moved))


def reference_models(dataset: Dataset) -> None:
    workspace = dataset.workspace
    with st.expander("Reference models"), ui.guarded():
        text.paragraph(
            "A small dataset borrows these, and a larger one's fit starts from them. The default is fitted on "
            "Wyscout's public seasons, which a club may use with credit. A choice holds for every dataset, from its "
            "next refit."
        )
        for described in sorted({it.described for it in references.of_workspace(workspace).values()}):
            text.caption(f"In use: {described}")
        if not session.may(Right.ADMIN):
            return
        chosen = references.chosen(workspace)
        with st.form(f"references {chosen}", border=False):
            ticked = [source for source, label in _OTHERS.items() if st.checkbox(label, source in chosen)]
            if st.form_submit_button("Use these where they apply"):
                references.choose(workspace, ticked)
                st.rerun()
