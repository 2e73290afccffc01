"""Choosing a team. The analyst's own comes first."""

from collections.abc import Iterable, Mapping

import streamlit as st

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.presentation.view import EVERYTHING
from fairshot.ui import choices


def club(dataset: Dataset) -> str:
    labels = fixtures.team_labels(dataset)
    team_id = choices.one_of(
        "Team", labels, labels.index.get_loc(fixtures.usual_team(dataset)), pin=True, resets=["match", "team_season"]
    )
    mine = team_id == fixtures.my_team(dataset)
    st.button(
        "My team" if mine else "Make this my team",
        f"my team {team_id}",
        "Pages then open on this team, which is always blue, and Next opponent on one of its rivals.",
        fixtures.set_my_team,
        (dataset, team_id),
        icon=":material/check:" if mine else ":material/star:",
        disabled=mine,
    )
    return team_id


def span(seasons: Mapping[str, tuple[str, str]]) -> tuple[tuple[str, str] | None, int | None]:
    """One of a team's competitions and seasons, and how many of its last matches there; None for all."""
    name = choices.one_word("Season", seasons, name="team_season") if len(seasons) > 1 else ""
    last = choices.number("Last matches", "last", None, 1, placeholder="All", width=150)
    return seasons.get(name), last


def part(titles: Iterable[str]) -> str:
    """Of a long briefing, which would take seconds to draw whole."""
    return choices.one_word("Part", [*titles, EVERYTHING], radio=True, label_visibility="collapsed")


def opponent(dataset: Dataset) -> str:
    labels = fixtures.team_labels(dataset)
    return choices.one_of("Opponent", labels, labels.index.get_loc(fixtures.likely_opponent(dataset)), pin=True)
