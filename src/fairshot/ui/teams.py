"""Choosing a team. The analyst's own comes first."""

import streamlit as st

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.ui import choices


def club(dataset: Dataset) -> str:
    labels = fixtures.team_labels(dataset)
    team_id = choices.one_of(
        "Team", labels, labels.index.get_loc(fixtures.usual_team(dataset)), pin=True, resets=["match"]
    )
    mine = team_id == fixtures.my_team(dataset)
    st.button(
        "My team" if mine else "Make this my team",
        f"my team {team_id}",
        "Matches then opens on this team's newest match, and Next opponent on one of its rivals.",
        fixtures.set_my_team,
        (dataset, team_id),
        icon=":material/check:" if mine else ":material/star:",
        disabled=mine,
    )
    return team_id


def opponent(dataset: Dataset) -> str:
    labels = fixtures.team_labels(dataset)
    return choices.one_of("Opponent", labels, labels.index.get_loc(fixtures.likely_opponent(dataset)), pin=True)
