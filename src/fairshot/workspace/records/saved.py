"""What the analyst keeps with a dataset: their team, templates, lists, questions, playlists and a table of ages."""

import sqlite3
from collections.abc import Callable
from datetime import date
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from fairshot.errors import FairshotError
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.records import deleted
from fairshot.workspace.records.datasets import folded

LONGEST_NAME = 60
_WHERE = "WHERE dataset = ? AND kind = ? AND folded_name = ?"
_TITLES = {
    "template": "the template {}",
    "list": "the list {}",
    "model": "the model {}",
    "question": "the question {}",
    "playlist": "the playlist {}",
    "players": "the table of ages",
    "post-shot": "the Bayesian post-shot model",
}


class MyTeam(Struct, frozen=True, tag="team"):
    team_id: str
    name: str = "mine"  # a dataset has one


class Template(Struct, frozen=True, tag="template"):
    """A match report, less the match."""

    name: str
    team_id: str
    parts: tuple[str, ...]  # empty means all
    note: str
    recipient: str
    days: int


class Event(Struct, frozen=True):
    """A player came onto a list, changed stage, or left."""

    at: float
    player_id: str
    name: str
    stage: str  # empty on leaving


class Projected(Struct, frozen=True):
    """A frozen projection, per 90."""

    player_id: str
    metric: str
    league: str
    team: str | None
    year: int  # in which its season begins
    value: float
    low: float
    high: float


class PlayerList(Struct, frozen=True, omit_defaults=True, tag="list"):
    name: str
    notes: dict[str, str]  # by player id, in the list's order
    history: tuple[Event, ...] = ()
    frozen: tuple[Projected, ...] = ()


class Judgement(Struct, frozen=True, tag="judgement"):
    """The analyst's own league level or effect of age, in place of the one that was learnt."""

    name: str
    metric: str
    to: str  # the league that players come to; empty for age
    league: str  # that they come from; likewise
    values: tuple[float, ...]


class NamedModel(Struct, frozen=True, tag="model"):
    name: str
    dataset_id: str
    sha256: str  # of its file among that dataset's models
    card: str  # as JSON
    uploads: tuple[str, ...] | None  # what it learnt from; None if it came from a file
    fitted_from: str


class PostShotModel(Struct, frozen=True, tag="post-shot"):
    """The Bayesian model, chosen to give xGOT."""

    provider: str
    model: str  # as JSON
    uploads: tuple[str, ...]  # what it learnt from
    name: str = "bayesian"  # a dataset has one


class Person(Struct, frozen=True):
    """A row of a player table, which gives one of the last three."""

    row: int
    player: str
    team: str | None
    id: str | None
    born: date | None
    age: float | None
    birth_year: float | None


class PlayerTable(Struct, frozen=True, tag="players"):
    people: tuple[Person, ...]
    name: str = "ages"  # a dataset has one


class SavedQuestion(Struct, frozen=True, tag="question"):
    name: str
    question: str  # as JSON


class Clip(Struct, frozen=True):
    """Its times are seconds after its period's kick-off, so it outlasts a change of video."""

    match_id: str
    period: int
    start_s: float
    end_s: float
    action_ids: tuple[str, str]  # the first and the last of its sequence
    title: str
    when: str  # the match and the minute, in words
    note: str = ""

    @property
    def id(self) -> str:
        return "|".join(self.action_ids)


class Playlist(Struct, frozen=True, tag="playlist"):
    name: str
    clips: tuple[Clip, ...] = ()


class LeagueRules(Struct, frozen=True, tag="rules"):
    """Of one season. Places are counted from the top, but for those that go down."""

    name: str
    promoted: int = 0
    europe: int = 4
    relegated: int = 3
    deductions: dict[str, int] = {}  # points, by team id


class Forecast(Struct, frozen=True):
    competition: str
    season: str
    home_id: str
    away_id: str
    after: date  # the day of the latest result that it knew
    made_at: float
    chances: tuple[float, float, float]  # of a home win, a draw and an away win


class Forecasts(Struct, frozen=True, tag="forecasts"):
    matches: tuple[Forecast, ...] = ()
    name: str = "forecasts"  # a dataset has one


S = TypeVar(
    "S",
    Judgement,
    LeagueRules,
    Forecasts,
    MyTeam,
    Template,
    PlayerList,
    PlayerTable,
    NamedModel,
    PostShotModel,
    SavedQuestion,
    Playlist,
)


def save(workspace: Workspace, dataset_id: str, thing: S, replace: bool = True) -> None:
    """Names that differ only in letter case and spacing are one name. Saving the very same again does nothing."""
    if not 0 < len(thing.name.strip()) <= LONGEST_NAME:
        raise FairshotError(f"A name takes 1 to {LONGEST_NAME} characters; this one has {len(thing.name.strip())}.")
    with workspace.transaction() as connection:
        row = connection.execute(f"SELECT body FROM saved {_WHERE}", _where(dataset_id, thing)).fetchone()
        if row and msgspec.json.decode(row["body"], type=type(thing)) != thing:
            if not replace:
                raise FairshotError(
                    f"There is already one called {thing.name}. Choose another name, or delete that one."
                )
            _delete(connection, dataset_id, thing)
        adopt(connection, dataset_id, thing)


def adopt(transaction: sqlite3.Connection, dataset_id: str, thing: Any) -> None:
    """Unless the dataset has one of that name."""
    row = (*_where(dataset_id, thing), msgspec.json.encode(thing).decode())
    transaction.execute("INSERT OR IGNORE INTO saved (dataset, kind, folded_name, body) VALUES (?,?,?,?)", row)


def amend(workspace: Workspace, dataset_id: str, thing: S, change: Callable[[S], S], deletes: str = "") -> None:
    """Changes it as it stands now, so that two browsers do not undo each other's edits.

    If the change `deletes` a part of it, which that names, it can be brought back as it was.
    """
    with workspace.transaction() as connection:
        row = connection.execute(f"SELECT body FROM saved {_WHERE}", _where(dataset_id, thing)).fetchone()
        if row is None:
            raise FairshotError(f"{thing.name} has been deleted.")
        body = msgspec.json.encode(change(msgspec.json.decode(row["body"], type=type(thing)))).decode()
        connection.execute(f"UPDATE saved SET body = ? {_WHERE}", (body, *_where(dataset_id, thing)))
        if deletes and body != row["body"]:
            deleted.put(connection, *_where(dataset_id, thing)[:2], deletes, row["body"])


def listed(workspace: Workspace, dataset_id: str | None, kind: type[S]) -> list[S]:
    """The newest first. Without an id, those of every dataset."""
    rows = workspace.read(
        """SELECT body FROM saved WHERE kind = ?
        AND (dataset = ? OR ? IS NULL AND dataset IN (SELECT id FROM live_datasets)) ORDER BY number DESC""",
        *(kind.__struct_config__.tag, dataset_id, dataset_id),
    )
    return [msgspec.json.decode(row["body"], type=kind) for row in rows]


def delete(workspace: Workspace, dataset_id: str, thing: S) -> None:
    with workspace.transaction() as connection:
        _delete(connection, dataset_id, thing)


def _delete(transaction: sqlite3.Connection, dataset_id: str, thing: S) -> None:
    """It can be brought back, if it was any work."""
    where = _, kind, _ = _where(dataset_id, thing)
    for row in transaction.execute(f"DELETE FROM saved {_WHERE} RETURNING body", where).fetchall():
        if kind in _TITLES:
            deleted.put(transaction, dataset_id, kind, _TITLES[kind].format(thing.name), row["body"])


def _where(dataset_id: str, thing: S) -> tuple[str, str, str]:
    return dataset_id, str(thing.__struct_config__.tag), folded(thing.name)
