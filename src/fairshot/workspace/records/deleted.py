"""What was deleted in the last 30 days, and can still be brought back."""

import secrets
import sqlite3
import time
from dataclasses import dataclass

import msgspec

from fairshot.roles import FAIRSHOT, Right
from fairshot.spelling import folded, numbered
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.people import access
from fairshot.workspace.records import datasets

KEPT_DAYS = 30
DATASET, SETTING = "dataset", "setting"  # any other kind is that of a saved thing
_DAY_S = 24 * 3600


@dataclass(frozen=True)
class Deleted:
    id: str
    dataset_id: str | None
    kind: str
    title: str  # as the analyst would call it
    deleted_at: float
    body: str

    @property
    def gone_at(self) -> float:
        return self.deleted_at + KEPT_DAYS * _DAY_S


def listed(workspace: Workspace) -> list[Deleted]:
    """The latest first. What was deleted from a dataset is hidden while that is deleted too.

    An admin sees it all, and anyone else what they deleted themselves.
    """
    person, hidden = access.person(workspace), access.hidden_datasets(workspace)
    rows = workspace.read(
        f"""SELECT id, dataset, kind, title, deleted_at, body FROM deleted
        WHERE (kind = '{DATASET}' OR dataset IS NULL OR dataset IN (SELECT id FROM live_datasets))
        AND (? OR made_by = ?) ORDER BY deleted_at DESC""",
        person.may(Right.ADMIN),
        person.id,
    )
    return [Deleted(*row) for row in rows if row["dataset"] not in hidden]


def put(
    workspace: Workspace, transaction: sqlite3.Connection, dataset_id: str | None, kind: str, title: str, body: str = ""
) -> None:
    row = (secrets.token_hex(8), dataset_id, kind, title, time.time(), body, access.person(workspace).id)
    transaction.execute("INSERT INTO deleted VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def delete_dataset(workspace: Workspace, dataset_id: str, title: str, right: Right = Right.ADMIN) -> None:
    """Its links stop opening, and its name is free at once."""
    with access.changing(workspace, right, None, f"deleted {title}") as connection:
        if connection.execute("SELECT 1 FROM live_datasets WHERE id = ?", (dataset_id,)).fetchone():
            connection.execute("UPDATE datasets SET folded_name = ' ' || id WHERE id = ?", (dataset_id,))
            put(workspace, connection, dataset_id, DATASET, title)


def delete_setting(workspace: Workspace, name: str, title: str) -> None:
    with access.changing(workspace, Right.ADMIN, None, f"deleted {title}") as connection:
        for row in connection.execute("DELETE FROM settings WHERE name = ? RETURNING value", (name,)).fetchall():
            put(workspace, connection, None, SETTING, title, msgspec.json.encode([name, row["value"]]).decode())


def bring_back(workspace: Workspace, thing: Deleted) -> None:
    """Under another name, if its own has been taken since. Of what there can be only one, it swaps with that."""
    right = Right.RECRUIT if thing.kind == "list" else Right.EDIT
    with access.changing(workspace, right, thing.dataset_id, f"brought back {thing.title}") as connection:
        if thing not in listed(workspace):
            return
        connection.execute("DELETE FROM deleted WHERE id = ?", (thing.id,))
        if thing.kind == DATASET:
            [name] = connection.execute("SELECT name FROM datasets WHERE id = ?", (thing.dataset_id,)).fetchone()
            name = _free(name, connection.execute("SELECT folded_name FROM datasets"))
            sql = "UPDATE datasets SET name = ?, folded_name = ? WHERE id = ?"
            connection.execute(sql, (name, folded(name), thing.dataset_id))
        elif thing.kind == SETTING:
            name, value = msgspec.json.decode(thing.body)
            for row in connection.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchall():
                put(
                    workspace,
                    connection,
                    None,
                    SETTING,
                    thing.title,
                    msgspec.json.encode([name, row["value"]]).decode(),
                )
            connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))
        else:
            _bring_back_saved(workspace, connection, thing)


def delete_for_good(workspace: Workspace, thing: Deleted) -> None:
    if not workspace.read("SELECT 1 FROM deleted WHERE id = ?", thing.id):  # it has been brought back
        return
    access.require(workspace, Right.ADMIN)
    if thing.kind == DATASET:  # first, since on a full disk that makes the room for the log
        datasets.erase(workspace, str(thing.dataset_id))
    else:
        workspace.write("DELETE FROM deleted WHERE id = ?", thing.id)
        workspace.scrub()
    access.did(workspace, Right.ADMIN, f"deleted {thing.title} for good")


def clear_old(workspace: Workspace) -> None:
    workspace = workspace.acting_as(FAIRSHOT)
    for thing in listed(workspace):
        if thing.gone_at < time.time():
            delete_for_good(workspace, thing)


def _bring_back_saved(workspace: Workspace, transaction: sqlite3.Connection, thing: Deleted) -> None:
    fields, where = msgspec.json.decode(thing.body), (thing.dataset_id, thing.kind)
    if thing.kind in ("players", "post-shot"):  # a dataset has one of each
        for row in transaction.execute(
            "DELETE FROM saved WHERE dataset = ? AND kind = ? RETURNING body", where
        ).fetchall():
            put(workspace, transaction, *where, thing.title, row["body"])
    taken = transaction.execute("SELECT folded_name FROM saved WHERE dataset = ? AND kind = ?", where)
    name = _free(fields["name"], taken)
    row = (*where, folded(name), msgspec.json.encode(fields | {"name": name}).decode())
    transaction.execute("INSERT INTO saved (dataset, kind, folded_name, body) VALUES (?, ?, ?, ?)", row)


def _free(name: str, folded_names: sqlite3.Cursor) -> str:
    taken = {row[0] for row in folded_names}
    return next(free for free in numbered(name) if folded(free) not in taken)
