"""Finding players by name, with or without the accents."""

from fairshot.datasets.dataset import Dataset
from fairshot.features.finishing.analysis.forecast import Forecast
from fairshot.features.finishing.analysis.leaderboard import Selection
from fairshot.features.players.analysis import player
from fairshot.features.players.analysis.alike import ALL_ASPECTS, EMPHASIS, Matters
from fairshot.ui import address, choices, filters, text

_MOST_COMPARED = 8


def selection(dataset: Dataset) -> Selection:
    why = "Chooses the shots. All of them make a career."
    return Selection(*filters.competitions_and_seasons(dataset.table("matches"), why))


def players(expected: Forecast) -> tuple[str, list[str]]:
    """The player, and those to compare them with."""
    words = choices.words("Find a player", "find", placeholder="Name or team", help="Accents do not matter.")
    everyone, matching = player.search(expected), player.search(expected, words)
    if matching.empty:
        text.note(f"No player here matches “{words}”.", "warning")
    elif address.last("player") in everyone.index.difference(matching.index):
        address.put("player", matching.index[0])
    chosen = choices.one_of("Player", matching if len(matching) else everyone, pin=True)
    why = f"Up to {_MOST_COMPARED} others."
    others = choices.several(
        "Compare with", tuple(everyone.index), why, everyone.to_dict().__getitem__, "Nobody", _MOST_COMPARED
    )
    return chosen, [other for other in others if other != chosen]


def matters() -> Matters:
    """What a search for likeness is to go by."""
    most = choices.several(
        "Matters most", ALL_ASPECTS, f"Counts {EMPHASIS} times as much.", empty="Nothing more than the rest"
    )
    return Matters(most, choices.several("Leave out", ALL_ASPECTS, "Does not count.", empty="Nothing"))
