"""A table of ages against the dataset's players. A row that could be two people is nobody's."""

from datetime import date

import pandas as pd

from fairshot import tables
from fairshot.spelling import CLUB_FILLERS, words_key

UNKNOWN = "No player of that name"
OTHER_CLUB = "That name plays for another club in the data"
AMBIGUOUS = "Several players have that name: add their club or id"
CONFLICT = "Rows that give different ages fit the same player"
_SHORT_FOR = {"utd": "united"}


def age_on(day: date, people: pd.DataFrame) -> pd.Series:
    """From `born`, else `age` as it is given, else the age reached in the year of `day`."""
    born = pd.to_datetime(people["born"])
    to_come = born.dt.month * 100 + born.dt.day > day.month * 100 + day.day
    given, year = people["age"].astype(float), people["birth_year"].astype(float)
    return (day.year - born.dt.year - to_come).fillna(given).fillna(day.year - year)


def identify(people: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    """Each row's `player_id`, or the `problem`.

    `people` has `player`, `team`, `id` and `years`, and `players` has `name` and `teams` on an index of ids. The name
    must always agree, since another site's ids are other people's here.
    """
    namesakes: dict[str, list[tuple[str, str, list[str]]]] = {}
    bare = tables.without_provider(players.index.to_series())
    for player, name, teams in zip(players.index, players["name"], players["teams"], strict=True):
        namesakes.setdefault(words_key(name), []).append((player, bare[player], teams))
    rows = people[["player", "team", "id"]].astype(object).fillna("").itertuples(index=False)
    identified = pd.DataFrame(
        [_who(namesakes.get(words_key(name), []), team, given) for name, team, given in rows],
        people.index,
        ["player_id", "problem"],
        dtype="str",
    )
    torn = people["years"].groupby(identified["player_id"]).transform("nunique") > 1
    return identified.assign(
        player_id=identified["player_id"].mask(torn), problem=identified["problem"].mask(torn, CONFLICT)
    )


def _who(namesakes: list[tuple[str, str, list[str]]], team: str, given: str) -> tuple[str | None, str | None]:
    if not namesakes:
        return None, UNKNOWN
    fitting = [player for player, bare, _ in namesakes if given in (player, bare)] or [
        player
        for player, _, teams in namesakes
        if not team or not teams or any(_same_club(club, own) for club in team.split(",") for own in teams)
    ]
    return (fitting[0], None) if len(fitting) == 1 else (None, AMBIGUOUS if fitting else OTHER_CLUB)


def _same_club(one: str, other: str) -> bool:
    """Every word of one name begins a word of the other: Man City is Manchester City, and Manchester United is not."""
    first, second = (
        [_SHORT_FOR.get(w, w) for w in words_key(name).split() if w not in CLUB_FILLERS] for name in (one, other)
    )
    return any(
        bool(short) and all(any(whole.startswith(word) for whole in long) for word in short)
        for short, long in ((first, second), (second, first))
    )
