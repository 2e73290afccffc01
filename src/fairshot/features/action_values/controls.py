"""The choices on the Action values page."""

import streamlit as st

from fairshot import tables
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis.action_values import Valued
from fairshot.features.action_values.analysis.value_tables import SHOTS, Choice, Shown, ValueTables, kinds_of
from fairshot.ui import choices, filters

_ADDS_UP = "Chooses what is added up. No action's value changes."
_HIDES_ROWS = "Only hides rows. Nobody's numbers change."


def settings(valued: Valued, of_players: bool) -> tuple[ValueTables, Shown]:
    dataset, kinds = valued.dataset, kinds_of(valued)
    matches, placed = dataset.table("matches"), of_players and len(dataset.table("appearances")) > 0
    chosen = choices.several("Actions", kinds, _ADDS_UP)
    teams = filters.teams(dataset, _HIDES_ROWS)
    positions = (
        choices.several("Position", tables.POSITIONS, f"{_HIDES_ROWS} All leaves out keepers.") if placed else ()
    )
    why = "Goals make much of a player's value, and are largely luck."
    without = SHOTS in kinds and choices.yes_no("Without shots", "without_shots", help=why)
    with choices.Menu("More").opened():
        competitions, seasons = filters.competitions_and_seasons(matches, _ADDS_UP)
        why = f"{_HIDES_ROWS} Unless you choose, a third of the most played, or 900."
        least = (
            choices.number("Minimum minutes", "least_minutes", None, 1, step=90, help=why, placeholder="The usual")
            if placed
            else None
        )
    return ValueTables(valued, Choice(competitions, seasons, chosen, without)), Shown(teams, positions, least)


def player(values: ValueTables, shown: Shown) -> str:
    """Anyone, with those whom the filters show first."""
    everyone, listed = values.table("player").dropna(subset="estimate"), values.players(shown).index
    if everyone.empty:
        raise NeedsData("No player is named in these matches. Add files that name them.")
    with st.container(width=420):
        return choices.one_of("Player", everyone["label"][[*listed, *everyone.index.drop(listed)]], pin=True)
