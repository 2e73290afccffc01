"""Who is acting, what is kept from them, and the log. Whatever a person changes goes through `changing` or `record`."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fairshot.roles import ADMIN, NotAllowed, Person, Right
from fairshot.spelling import folded
from fairshot.workspace.catalogue import Workspace


@dataclass(frozen=True)
class Entry:
    at: float
    who: str
    what: str
    dataset: str | None


def person(workspace: Workspace) -> Person:
    """Read afresh each time, so that a removal or a new role holds at once, even for a job that is under way."""
    if isinstance(acting := workspace.acting, Person):
        return acting
    if not acting:
        return first_admin(workspace)
    sql = "SELECT id, name, role FROM people WHERE NOT removed AND (id = ? OR folded_name = ?)"
    if not (rows := workspace.read(sql, acting, folded(acting))):
        raise NotAllowed("That person is not among the workspace's people, or has been removed.")
    return Person(*rows[0])


def first_admin(workspace: Workspace) -> Person:
    """Whoever has this computer's login acts as the admin who has been here longest."""
    return Person(
        *workspace.read("SELECT id, name, role FROM people WHERE NOT removed AND role = ? ORDER BY number", ADMIN)[0]
    )


def is_club(workspace: Workspace) -> bool:
    """Whether there has ever been more than the lone analyst."""
    return len(workspace.read("SELECT 1 FROM people LIMIT 2")) > 1


def names(workspace: Workspace) -> Callable[[str], str]:
    """From the id of whoever made something to their name, even if they have left."""
    known = dict(map(tuple, workspace.read("SELECT id, name FROM people")))
    return lambda made_by: str(known.get(made_by, made_by))


def hidden_datasets(workspace: Workspace) -> set[str]:
    if (it := person(workspace)).role == ADMIN:
        return set()
    sql = "SELECT dataset FROM readers EXCEPT SELECT dataset FROM readers WHERE person = ?"
    return {row["dataset"] for row in workspace.read(sql, it.id)}


def require(workspace: Workspace, right: Right, dataset_id: str | None = None) -> Person:
    (it := person(workspace)).require(right)
    if dataset_id in hidden_datasets(workspace):
        raise NotAllowed("That dataset is kept to other people.")
    return it


@contextmanager
def changing(workspace: Workspace, right: Right, dataset_id: str | None, what: str) -> Iterator[sqlite3.Connection]:
    """A transaction for whoever has the right. If it changes anything, the log says `what` they did."""
    with workspace.transaction() as connection:
        it, before = require(workspace, right, dataset_id), connection.total_changes
        yield connection
        if connection.total_changes > before:
            record(connection, it, dataset_id, what)


def did(workspace: Workspace, right: Right, what: str, dataset_id: str | None = None) -> None:
    """Before a change that is made outside the catalogue."""
    with workspace.transaction() as connection:
        record(connection, require(workspace, right, dataset_id), dataset_id, what)


def change_setting(workspace: Workspace, name: str, value: str, what: str) -> None:
    """One that holds for the whole club."""
    with changing(workspace, Right.ADMIN, None, what) as connection:
        if (workspace.setting(name) or "") != value:
            connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))


def record(transaction: sqlite3.Connection, by: Person, dataset_id: str | None, what: str) -> None:
    row = time.time(), by.name, dataset_id, what
    transaction.execute("INSERT INTO log (at, who, dataset, what) VALUES (?, ?, ?, ?)", row)


def log(workspace: Workspace) -> list[Entry]:
    """The latest first. It names lists and datasets that are kept from others, so it is for admins."""
    require(workspace, Right.ADMIN)
    sql = "SELECT at, who, what, name FROM log LEFT JOIN datasets ON dataset = id ORDER BY number DESC"
    return [Entry(*row) for row in workspace.read(sql)]
