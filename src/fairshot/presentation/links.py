"""Where a name leads: to the page of that player, team or match, by its id."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.needs import Has
from fairshot.presentation.view import MATCH, PLAYER, TEAM, Column

Target = tuple[str, dict[str, str]]  # a file in pages/, without its ending, and the choices in its address
_WORD = re.compile(r"\w+(?:[-'’]\w\w+)*")
_SHORTEST_NAME = 3  # letters. A sheet may call its players A, or 9


@dataclass(frozen=True)
class Directory:
    """Of everyone and everything that has a page."""

    by_id: dict[str, dict[str, Target]]  # by kind, then by id
    by_name: dict[str, Target]  # of the names that only one player or team could have
    by_first_word: dict[str, list[str]]  # those names, the longest first

    def of_cells(self, column: Column, rows: pd.DataFrame) -> list[Target | None]:
        """By each row's id, or where the rows have none, by the name."""
        assert column.link
        ids = rows.index if rows.index.name == column.link.id_column else rows.get(column.link.id_column)
        if ids is None:
            return [self.by_name.get(name) for name in rows[column.key]]
        return [self.by_id[column.link.kind].get(it) for it in ids]

    def in_text(self, text: str) -> Iterator[tuple[str, Target | None]]:
        """The text in pieces, each name with its target."""
        words, done = list(_WORD.finditer(text)), 0
        ends = {word.end() for word in words}
        for word in words:
            for name in self.by_first_word.get(word[0], ()) if word.start() >= done else ():
                end = word.start() + len(name)
                if text.startswith(name, word.start()) and (end in ends or not name[-1].isalnum()):
                    yield from ((text[done : word.start()], None), (name, self.by_name[name]))
                    done = end
                    break
        yield text[done:], None


@stored()
def directory(dataset: Dataset) -> Directory:
    if Has.SHOTS not in dataset.has:
        return Directory({link.kind: {} for link in (PLAYER, TEAM, MATCH)}, {}, {})
    by_id = {PLAYER.kind: _players(dataset), TEAM.kind: _teams(dataset), MATCH.kind: _matches(dataset)}
    people = dataset.table("players", ["player_id", "name"]).dropna()
    named = [(name, by_id[PLAYER.kind].get(its_id)) for its_id, name in people.to_numpy()]
    teams = dataset.table("teams", ["team_id", "name"]).dropna()
    named += [(name, by_id[TEAM.kind].get(its_id)) for its_id, name in teams.to_numpy()]
    totals = dataset.table("totals", ["level", "who", "name"]).dropna().drop_duplicates("who")
    others = totals[(totals["level"] == "player") & ~totals["who"].isin(people["player_id"])]
    named += [(name, None) for name in others["name"]]
    # "Pedro" may be short for João Pedro, or begin Pedro Obiang.
    bearers = Counter(part for name, _ in named for part in _parts(name))
    by_name = {name: to for name, to in named if to and bearers[name] == 1}
    by_first_word: dict[str, list[str]] = {}
    for name in sorted(by_name, key=len, reverse=True):
        if (first := _WORD.match(name)) and sum(map(str.isalpha, name)) >= _SHORTEST_NAME:
            by_first_word.setdefault(first[0], []).append(name)
    return Directory(by_id, by_name, by_first_word)


def _parts(name: str) -> set[str]:
    """The name, and each run of its words."""
    words = name.split()
    return {name, *(" ".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))}


def _players(dataset: Dataset) -> dict[str, Target]:
    """Their dossier, or where there are only shots, their finishing."""
    shots = dataset.table("shots", ["player_id", "situation", "goal"]).dropna(subset=["player_id", "goal"])
    shooters = shots.loc[shots["situation"] != "penalty", "player_id"].unique()
    played = dataset.table("appearances", ["player_id", "match_id"])
    played = played.loc[played["match_id"].isin(_in_full(dataset)), "player_id"].dropna().unique()
    return {it: ("player", {"player": it, "tab": "Finishing"}) for it in shooters} | {
        it: ("player", {"player": it}) for it in played
    }


def _teams(dataset: Dataset) -> dict[str, Target]:
    """How they play, or where there are only shots, their season."""
    sides = fixtures.sides(dataset)
    return {it: ("matches", {"team": it, "tab": "Season"}) for it in sides["team_id"].unique()} | {
        it: ("team", {"team": it}) for it in sides.loc[sides["match_id"].isin(_in_full(dataset)), "team_id"].unique()
    }


def _matches(dataset: Dataset) -> dict[str, Target]:
    """From the home side's point of view."""
    sides = fixtures.sides(dataset).sort_values("home", kind="stable")[["match_id", "team_id"]]
    return {match: ("matches", {"team": team, "match": match}) for match, team in sides.to_numpy()}


def _in_full(dataset: Dataset) -> pd.Series:
    return dataset.fully_recorded()["match_id"]
