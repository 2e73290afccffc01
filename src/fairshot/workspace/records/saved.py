"""What the analyst keeps with a dataset: their team, templates, lists, questions, playlists and a table of ages."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import date
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from fairshot import roles
from fairshot.errors import FairshotError
from fairshot.roles import Right
from fairshot.spelling import folded
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.people import access
from fairshot.workspace.records import deleted

LONGEST_NAME = 60
CLUBS_TEAM = "mine"  # the first admin's, which others have until they choose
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
_LESSER = {"team": "their team", "forecasts": "the frozen forecasts", "rules": "the rules of {}"}  # for the log
_RIGHTS = {"team": Right.ENTER, "list": Right.RECRUIT}


class MyTeam(Struct, frozen=True, tag="team"):
    team_id: str
    name: str = CLUBS_TEAM  # or the id of the person whose own it is


class Template(Struct, frozen=True, tag="template"):
    """A match report, less the match."""

    name: str
    team_id: str
    parts: tuple[str, ...]  # empty means all
    note: str
    recipient: str
    days: int


class Event(Struct, frozen=True):
    """A player came onto a list, changed stage, got a note, or left."""

    at: float
    player_id: str
    name: str
    stage: str  # empty on leaving
    by: str = ""
    note: str | None = None  # as it was typed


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
    kept_to: tuple[str, ...] = ()  # the ids of the only people who see it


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
    noted_by: str = ""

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
    with _changing(workspace, dataset_id, thing, "saved") as connection:
        if (held := _held(connection, dataset_id, thing)) and held != thing:
            if not replace or not _is_shown(held, access.person(workspace)):
                raise FairshotError(
                    f"There is already one called {thing.name}. Choose another name, or delete that one."
                )
            _delete(workspace, connection, dataset_id, thing)
        adopt(connection, dataset_id, thing)


def adopt(transaction: sqlite3.Connection, dataset_id: str, thing: Any) -> None:
    """Unless the dataset has one of that name."""
    row = (*_where(dataset_id, thing), msgspec.json.encode(thing).decode())
    transaction.execute("INSERT OR IGNORE INTO saved (dataset, kind, folded_name, body) VALUES (?,?,?,?)", row)


def amend(
    workspace: Workspace, dataset_id: str, thing: S, change: Callable[[S], S], deletes: str = "", what: str = ""
) -> None:
    """Changes it as it stands now, so that two browsers do not undo each other's edits.

    If the change `deletes` a part of it, which that names, it can be brought back as it was. `what` is for the log.
    """
    with _changing(workspace, dataset_id, thing, "changed", what) as connection:
        held = _held(connection, dataset_id, thing)
        if held is None or not _is_shown(held, access.person(workspace)):
            raise FairshotError(f"{thing.name} has been deleted.")
        if (changed := change(held)) != held:
            body = msgspec.json.encode(changed).decode()
            connection.execute(f"UPDATE saved SET body = ? {_WHERE}", (body, *_where(dataset_id, thing)))
            if deletes:
                deleted.put(
                    workspace, connection, *_where(dataset_id, thing)[:2], deletes, msgspec.json.encode(held).decode()
                )


def listed(workspace: Workspace, dataset_id: str | None, kind: type[S]) -> list[S]:
    """The newest first, but for those that are kept to others. Without an id, those of every dataset."""
    person = access.person(workspace)
    return [it for it in _stored(workspace, dataset_id, kind) if _is_shown(it, person)]


def secret_players(workspace: Workspace, dataset_id: str) -> set[str]:
    """Those who have been on a list that is kept to others."""
    person = access.person(workspace)
    hidden = [it for it in _stored(workspace, dataset_id, PlayerList) if not person.is_among(it.kept_to)]
    return {player for it in hidden for player in (*it.notes, *(event.player_id for event in it.history))}


def delete(workspace: Workspace, dataset_id: str, thing: S) -> None:
    with _changing(workspace, dataset_id, thing, "deleted") as connection:
        if _is_shown(_held(connection, dataset_id, thing), access.person(workspace)):
            _delete(workspace, connection, dataset_id, thing)


def _delete(workspace: Workspace, transaction: sqlite3.Connection, dataset_id: str, thing: S) -> None:
    """It can be brought back, if it was any work."""
    kind = str(thing.__struct_config__.tag)
    for row in transaction.execute(f"DELETE FROM saved {_WHERE} RETURNING body", _where(dataset_id, thing)).fetchall():
        if kind in _TITLES:
            deleted.put(workspace, transaction, dataset_id, kind, _TITLES[kind].format(thing.name), row["body"])


def _changing(
    workspace: Workspace, dataset_id: str, thing: Struct, verb: str, what: str = ""
) -> AbstractContextManager[sqlite3.Connection]:
    kind = str(thing.__struct_config__.tag)
    title = (_TITLES | _LESSER).get(kind, f"the {kind} {{}}").format(getattr(thing, "name", ""))
    return access.changing(workspace, _RIGHTS.get(kind, Right.EDIT), dataset_id, what or f"{verb} {title}")


def _stored(workspace: Workspace, dataset_id: str | None, kind: type[S]) -> list[S]:
    rows = workspace.read(
        """SELECT dataset, body FROM saved WHERE kind = ?
        AND (dataset = ? OR ? IS NULL AND dataset IN (SELECT id FROM live_datasets)) ORDER BY number DESC""",
        *(kind.__struct_config__.tag, dataset_id, dataset_id),
    )
    hidden = access.hidden_datasets(workspace) if rows else ()
    return [msgspec.json.decode(row["body"], type=kind) for row in rows if row["dataset"] not in hidden]


def _held(transaction: sqlite3.Connection, dataset_id: str, thing: S) -> S | None:
    row = transaction.execute(f"SELECT body FROM saved {_WHERE}", _where(dataset_id, thing)).fetchone()
    return msgspec.json.decode(row["body"], type=type(thing)) if row else None


def _is_shown(thing: object, person: roles.Person) -> bool:
    """A viewer sees only the lists that name them."""
    if not isinstance(thing, PlayerList):
        return True
    return person.is_among(thing.kept_to) and (person.may(Right.RECRUIT) or bool(thing.kept_to))


def _where(dataset_id: str, thing: S) -> tuple[str, str, str]:
    return dataset_id, str(thing.__struct_config__.tag), folded(thing.name)
