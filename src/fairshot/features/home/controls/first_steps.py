"""The two questions of a first start: which files, and which team?"""

import streamlit as st

from fairshot.datasets import first_start, fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.roles import Right
from fairshot.ui import choices, session, text
from fairshot.workspace.records.saved import MyTeam

_ASKED_FOR_FILES = "_asked_for_files"


def wants_files(dataset: Dataset | None) -> bool:
    """From when the workspace has nothing but the simulated league, until a team is chosen."""
    names = list(session.dataset_names().values())
    is_new = len(names) < 2 and all(first_start.holds_simulation(session.runner(), name) for name in names)
    if is_new and session.may(Right.EDIT) and not (dataset and dataset.saved(MyTeam)):
        st.session_state[_ASKED_FOR_FILES] = True
    return bool(st.session_state.get(_ASKED_FOR_FILES))


def ask_for_team(dataset: Dataset) -> bool:
    """Whether it is still to be chosen. Afterwards the button beside any page's choice of team changes it."""
    if fixtures.sides(dataset)["team_id"].nunique() < 2 or fixtures.my_team(dataset):
        return False
    labels, key = fixtures.team_labels(dataset).map(choices.findable).to_dict(), f"my team in {dataset.id}"

    def chosen() -> None:
        if team_id := st.session_state[key]:
            fixtures.set_my_team(dataset, team_id)
            st.session_state[_ASKED_FOR_FILES] = False

    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        label = "Which team do you work for?"
        st.selectbox(label, labels, None, labels.__getitem__, key, on_change=chosen, placeholder="Choose", width=300)
        text.caption(
            "Every page then speaks from its side. The choice is your own, and can be changed on Match report."
        )
    return True
