"""The app's imports, from the upload until their report has been seen. A reload or a kill loses neither."""

import sqlite3
import time
from dataclasses import dataclass

from fairshot.workspace.catalogue import Workspace

_REPORT_STAYS_S = 120  # after it was first drawn, since a reload may have come just before it reached the screen


@dataclass(frozen=True)
class Held:
    id: str
    holder: str  # the browser session that is watching it
    body: str
    shown_on: str | None  # once the report has been drawn: a key of the dataset as it then stood


def hold(workspace: Workspace, dataset_id: str, delivery_id: str, holder: str, body: str) -> None:
    with workspace.transaction() as connection:
        connection.execute("DELETE FROM deliveries WHERE shown_at NOT NULL")  # so that no older report comes back
        connection.execute(
            "INSERT INTO deliveries (id, dataset, holder, body) VALUES (?, ?, ?, ?)",
            (delivery_id, dataset_id, holder, body),
        )


def held(workspace: Workspace) -> list[Held]:
    """Those that are under way come first, and then the newest."""
    rows = workspace.read(
        """SELECT id, holder, body, shown_on FROM deliveries WHERE shown_at IS NULL OR shown_at >= ?
        ORDER BY shown_at IS NOT NULL, rowid DESC""",
        time.time() - _REPORT_STAYS_S,
    )
    return [Held(*row) for row in rows]


def take_over(workspace: Workspace, delivery: Held, holder: str) -> bool:
    """False if another session was quicker."""
    sql = "UPDATE deliveries SET holder = ? WHERE id = ? AND holder = ?"
    return workspace.write(sql, holder, delivery.id, delivery.holder) > 0


def file_report(connection: sqlite3.Connection, delivery_id: str, report: str) -> None:
    """Inside the transaction that changes the dataset, so that there is never one without the other."""
    connection.execute("UPDATE deliveries SET report = ? WHERE id = ?", (report, delivery_id))


def report(workspace: Workspace, delivery_id: str) -> str | None:
    return next((row[0] for row in workspace.read("SELECT report FROM deliveries WHERE id = ?", delivery_id)), None)


def mark_shown(workspace: Workspace, delivery_id: str, shown_on: str) -> None:
    sql = "UPDATE deliveries SET shown_at = ?, shown_on = ? WHERE id = ?"
    workspace.write(sql, time.time(), shown_on, delivery_id)


def drop(workspace: Workspace, delivery_id: str) -> None:
    workspace.write("DELETE FROM deliveries WHERE id = ?", delivery_id)
