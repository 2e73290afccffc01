"""A scout's names against the dataset's players. Only an exact, unique name is matched; the rest are offered."""

import difflib
import re
from dataclasses import dataclass

import pandas as pd

from fairshot.spelling import name_key

_MOST_OFFERS = 6


@dataclass(frozen=True)
class Matched:
    player_id: str | None
    offers: list[str]  # ids, the likeliest first


def match_name(name: str, team: str | None, players: pd.DataFrame) -> Matched:
    """`players` has `name` and `team` on an index of ids. A team, if given, must share a word with theirs."""
    key, keys = name_key(name), players["name"].map(name_key)
    same = players[keys == key]
    agreed = same[same["team"].map(lambda teams: bool(_words(teams) & _words(team))).astype(bool)] if team else same
    if len(agreed) == 1:
        return Matched(agreed.index[0], [])
    likeness = keys.map(
        lambda other: len(_words(key) & _words(other)) + difflib.SequenceMatcher(None, key, other).ratio()
    )
    return Matched(None, list(likeness[likeness > 0.6].nlargest(_MOST_OFFERS).index))


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w\w+", name_key(name))) - {"fc", "afc"}
