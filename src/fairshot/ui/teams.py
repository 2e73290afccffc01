"""Choosing a team. The analyst's own comes first."""

import streamlit as st

from fairshot.analysis import fixtures
from fairshot.analysis.dataset import Dataset
from fairshot.ui import filters


def club(dataset: Dataset) -> str:
    labels = fixtures.team_labels(dataset)
    team_id = filters.one_of("Team", labels, labels.index.get_loc(fixtures.usual_team(dataset)))
    mine = team_id == fixtures.my_team(dataset)
    st.button(
        "My team" if mine else "Make this my team",
        "my team",
        "Matches then opens on this team's newest match, and Next opponent on one of its rivals.",
        fixtures.set_my_team,
        (dataset, team_id),
        icon=":material/check:" if mine else ":material/star:",
        disabled=mine,
    )
    return team_id


def opponent(dataset: Dataset) -> str:
    labels = fixtures.team_labels(dataset)
    return filters.one_of("Opponent", labels, labels.index.get_loc(fixtures.likely_opponent(dataset)))
