"""The checks on a dataset, each with what can be done about it."""

import streamlit as st

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.data.analysis import editing
from fairshot.features.data.analysis.checks import checks
from fairshot.features.data.views import checks as views
from fairshot.presentation.view import View
from fairshot.ui import choices, draw, progress, text

_MOST_OFFERS = 10


def show(dataset: Dataset) -> None:
    if dataset.table("shots", ["match_id"]).empty:
        return
    checked, canvas = checks(dataset), View(dataset, "")
    text.paragraph("Checks", "title")
    if notes := views.notes(checked):
        text.note("\n".join(notes))
    else:
        text.paragraph(
            "No repeated rows, shots from the wrong half, missing freeze frames or doubled names were found."
        )
    for pair in checked.spellings[:_MOST_OFFERS].itertuples():
        with st.container(horizontal=True, vertical_alignment="center"):
            text.paragraph(f"Is {pair.absorbed_name} the same {pair.what.lower()} as {pair.kept_name}?")
            if st.button("Merge", f"merge {pair.absorbed} {pair.kept}"):
                _merge(dataset, pair.absorbed, pair.kept)
    for problem in views.problems(checked):
        with st.expander(problem.table.title):
            draw.blocks(canvas, [problem.table])
            if st.button("Leave these out", f"leave out {problem.reason}", help="This can be undone under History."):
                editing.leave_out(dataset, list(problem.table.rows["shot_id"]), problem.reason)
                st.rerun()
    _merge_any(dataset)


def _merge_any(dataset: Dataset) -> None:
    box = st.expander("Merge two names", key="merge any", on_change="rerun")
    if not box.open:
        return
    with box, st.container(horizontal=True, vertical_alignment="bottom"):
        teams = st.radio("Of", ["Players", "Teams"], horizontal=True) == "Teams"
        labels = (
            (names.teams(dataset) if teams else names.everyone(dataset)["label"])
            .sort_values()
            .map(choices.findable)
            .to_dict()
        )
        absorbed, kept = (
            st.selectbox(label, list(labels), None, labels.__getitem__) for label in ("This name", "Is really")
        )
        if st.button("Merge them", disabled=not (absorbed and kept)):
            _merge(dataset, str(absorbed), str(kept))


def _merge(dataset: Dataset, absorbed: str, kept: str) -> None:
    with progress.guarded():
        editing.merge(dataset, absorbed, kept)
        st.rerun()
