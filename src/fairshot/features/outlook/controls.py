"""Which league and team, the league's own rules, and freezing forecasts."""

from functools import partial

import pandas as pd
import streamlit as st

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.outlook.analysis import outlook, record
from fairshot.features.outlook.analysis.outlook import League, Outlook
from fairshot.features.outlook.views.outlook import match_labels
from fairshot.features.season.analysis.ratings import strengths
from fairshot.presentation.wording import count
from fairshot.roles import Right
from fairshot.ui import choices, doors, progress, session, text

_PLACES = {"promoted": "Promoted", "europe": "Into Europe", "relegated": "Relegated"}


def league_and_team(dataset: Dataset) -> tuple[League, str]:
    seasons, mine = outlook.seasons(dataset), fixtures.my_team(dataset)
    known = strengths(dataset)
    ours = known[known["team_id"] == mine] if (known["team_id"] == mine).any() else known
    usual = ours.groupby("competition")["matches"].sum().idxmax()
    name = choices.one_word(
        "Competition", seasons, default=list(seasons).index(usual), resets=["season", "team", "match"]
    )
    league = outlook.league_of(dataset, name, choices.one_word("Season", seasons[name], resets=["team", "match"]))
    labels = league.table["team"].sort_values()
    first = labels.index.get_loc(mine if mine in labels.index else league.table.index[0])
    return league, choices.one_of("Team", labels, first, resets=["match"])


def rules(league: League) -> None:
    if not session.may(Right.EDIT):
        return
    own, key = league.rules, f"{league.dataset.id} {league.rules.name}"

    def save(field: str, widget: str, team: str | None = None) -> None:
        given = st.session_state[widget]
        outlook.set_rules(league, **{field: own.deductions | {team: given} if team else given})

    def box(label: str, field: str, value: int, most: int, team: str | None = None) -> None:
        widget = f"{field} {key} {team} {value}"
        change = progress.careful("rules", partial(save, field, widget, team))
        st.number_input(label, 0, max(most, value), value, key=widget, on_change=change)

    with st.popover("Rules", icon=":material/rule:"), st.container(width=430):
        text.caption("How many places lead to each. Later seasons start with the same.")
        with st.container(horizontal=True):
            for field, label in _PLACES.items():
                box(label, field, getattr(own, field), len(league.table) - 1)
        with st.container(horizontal=True):
            called = league.table["team"].sort_values().to_dict()
            team = st.selectbox("Deduct from", list(called), format_func=called.__getitem__, key=f"deduct from {key}")
            box("Points", "deductions", own.deductions.get(team, 0), 99, team)
        progress.refusal("rules")


def back_to_halfway(league: League, team_id: str, tab: str) -> None:
    if pd.notna(day := league.played["date"].median()):
        here = {"competition": league.competition, "season": league.season, "team": team_id, "tab": tab}
        doors.page_link(
            "season", "See the forecast as it stood halfway through", "history", as_of=f"{day:%Y-%m-%d}", **here
        )


def next_match(ahead: Outlook, team_id: str) -> int:
    if not (labels := match_labels(ahead, team_id)):
        raise NeedsData("That team has no match left. Add fixtures, or choose another team or a day under As of.")
    return labels[choices.one_word("Match", labels)]


def freeze(ahead: Outlook) -> None:
    league = ahead.league
    if league.dataset.day or not session.may(Right.EDIT):
        return
    kept = record.kept(league.dataset).query("competition == @league.competition and season == @league.season")
    fresh = bool((kept["after"] >= league.played["date"].dt.normalize().max()).any())
    st.button(
        "Frozen" if fresh else "Freeze these forecasts",
        "freeze forecasts",
        f"Record scores the {count(len(ahead.coming), 'forecast')} as their results arrive.",
        progress.careful("freezing", partial(record.freeze, ahead)),
        icon=":material/ac_unit:",
        disabled=fresh,
    )
    progress.refusal("freezing")
