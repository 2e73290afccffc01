"""Finding players by name, with or without the accents."""

import streamlit as st

from fairshot.analysis import player
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.forecast import Forecast
from fairshot.analysis.leaderboard import Selection
from fairshot.spelling import name_key
from fairshot.ui import filters, text

_MOST_COMPARED = 8


def selection(dataset: Dataset) -> Selection:
    why = "Chooses the shots. All of them make a career."
    return Selection(*filters.competitions_and_seasons(dataset.table("matches"), why))


def players(found: Forecast) -> tuple[str, list[str]]:
    """The player, and those to compare them with."""
    words = st.text_input(
        "Find a player", key="find", bind="query-params", placeholder="Name or team", help="Accents do not matter."
    )
    everyone, matching = player.search(found), player.search(found, words)
    if matching.empty:
        text.note(f"No player here matches “{words}”.", "warning")
    chosen = filters.one_of("Player", matching if len(matching) else everyone)
    others = filters.several(
        "Compare with",
        tuple(everyone.index.drop(chosen)),
        f"Up to {_MOST_COMPARED} others.",
        lambda player_id: _findable(everyone[player_id]),
        "Nobody",
        _MOST_COMPARED,
    )
    return chosen, list(others)


def _findable(label: str) -> str:
    """A list's own search minds accents, so a name that has any is followed by its plain spelling."""
    name = label.partition(" (")[0]
    return label if name.isascii() or name_key(name) == name.casefold() else f"{label} · {name_key(name).title()}"
