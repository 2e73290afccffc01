"""A restore brings back the data, and nobody's access."""

import sqlite3
from contextlib import closing, suppress

from fairshot.errors import StorageFault
from fairshot.roles import ADMIN
from fairshot.workspace import connections, migrations, withdrawn
from fairshot.workspace.catalogue import Workspace

_PEOPLE = "id, name, folded_name, role, removed"
_KEYS = "sha256, person, kind, expires_at"


def keep_as_today(unpacked: Workspace, workspace: Workspace) -> bool:
    """Gives the unpacked backup today's people and keys. Returns whether any of its own keys has been withdrawn.

    Where today's catalogue cannot be read, or is another club's, the marks of what was withdrawn must do.
    """
    before = _keys(unpacked)
    with (
        suppress(StorageFault, sqlite3.Error, ValueError),
        closing(workspace),
        closing(connections.connect(workspace.catalogue, "mode=memory")) as today,
    ):
        with workspace.reading() as connection:
            connection.backup(today)
        migrations.migrate(today)
        if {row[0] for row in unpacked.read("SELECT id FROM datasets")} & {
            row[0] for row in today.execute("SELECT id FROM datasets")
        }:
            _copy(today, unpacked)
            for sha256 in before - _keys(unpacked):
                withdrawn.record_digest(workspace.folder, sha256)
    with unpacked.transaction() as connection:
        for sha256 in _keys(unpacked):
            if withdrawn.includes_digest(workspace.folder, sha256):
                connection.execute("DELETE FROM keys WHERE sha256 = ?", (sha256,))
        for [person_id] in connection.execute("SELECT id FROM people ORDER BY number DESC").fetchall():
            if withdrawn.includes(workspace.folder, person_id):  # but for the last admin, whose keys have gone
                connection.execute(
                    """UPDATE people SET removed = 1 WHERE id = :id
                    AND EXISTS (SELECT 1 FROM people WHERE NOT removed AND role = :admin AND id != :id)""",
                    {"id": person_id, "admin": ADMIN},
                )
    return bool(before - _keys(unpacked))


def _keys(workspace: Workspace) -> set[str]:
    return {row[0] for row in workspace.read("SELECT sha256 FROM keys")}


def _copy(today: sqlite3.Connection, unpacked: Workspace) -> None:
    with unpacked.transaction() as connection:
        connection.executemany(
            f"""INSERT INTO people ({_PEOPLE}) VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
            SET (name, folded_name, role, removed)
            = (excluded.name, excluded.folded_name, excluded.role, excluded.removed)""",
            today.execute(f"SELECT {_PEOPLE} FROM people ORDER BY number"),
        )
        connection.execute("DELETE FROM keys")
        connection.executemany("INSERT INTO keys VALUES (?, ?, ?, ?)", today.execute(f"SELECT {_KEYS} FROM keys"))
        connection.executemany(
            "INSERT OR REPLACE INTO settings VALUES (?, ?)",
            today.execute("SELECT name, value FROM settings WHERE name = 'cookie'"),
        )
