"""The numbered steps from an empty catalogue to today's. A released step is never changed: add another.

A new workspace takes every step, and an older one or its backup takes those that it lacks, so all end up alike.
"""

import hmac
import json
import secrets
import sqlite3
from collections.abc import Callable

from fairshot.workspace.withdrawn import digest

# The fields of an upload that was stored then.
AS_IN_FORMAT_1 = {"format_1": True, "templates_in_metres": True, "encodings": [["", "windows-1252"]]}
_DATASET = "dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE"


def _checksum(columns: str) -> str:
    """SQLite notices damage to its own structure, but not to the values in a row."""
    return f"checksum INTEGER AS (checksum({columns})) STORED"


def _format_1(catalogue: sqlite3.Connection) -> None:
    tables = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL, {_checksum("name, value")});
CREATE TABLE datasets (id TEXT PRIMARY KEY, name TEXT NOT NULL, folded_name TEXT NOT NULL UNIQUE, {
        _checksum("id, name, folded_name")
    });
CREATE TABLE changes (
    number INTEGER PRIMARY KEY, {_DATASET}, made_at REAL NOT NULL, body TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0, {_checksum("dataset, body, undone")});
CREATE TABLE models (
    {_DATASET}, number INTEGER NOT NULL, fitted_at REAL NOT NULL, sha256 TEXT NOT NULL, shots INTEGER NOT NULL,
    fitted_from TEXT NOT NULL, uploads TEXT NOT NULL, {
        _checksum("dataset, number, sha256, shots, fitted_from, uploads")
    }, PRIMARY KEY (dataset, number));
CREATE TABLE snapshots (
    {_DATASET}, id TEXT NOT NULL, metric TEXT NOT NULL, body TEXT NOT NULL, {_checksum("dataset, id, metric, body")},
    PRIMARY KEY (dataset, id));
CREATE TABLE answers (
    number INTEGER PRIMARY KEY, {_DATASET}, made_at REAL NOT NULL, reviewer TEXT NOT NULL, kind TEXT NOT NULL,
    snapshot TEXT, body TEXT NOT NULL, {_checksum("dataset, reviewer, kind, snapshot, body")});
CREATE TABLE links (
    token TEXT PRIMARY KEY, {_DATASET}, kind TEXT NOT NULL, title TEXT NOT NULL, recipient TEXT NOT NULL,
    made_at REAL NOT NULL, expires_at REAL NOT NULL, revoked INTEGER NOT NULL DEFAULT 0,
    views INTEGER NOT NULL DEFAULT 0, replies INTEGER NOT NULL DEFAULT 0, content_crc INTEGER NOT NULL,
    content BLOB NOT NULL);
CREATE TABLE saved (
    number INTEGER PRIMARY KEY, {_DATASET}, kind TEXT NOT NULL, folded_name TEXT NOT NULL, body TEXT NOT NULL,
    {_checksum("dataset, kind, folded_name, body")}, UNIQUE (dataset, kind, folded_name));
CREATE TABLE deliveries (
    id TEXT PRIMARY KEY, {_DATASET}, holder TEXT NOT NULL, body TEXT NOT NULL, report TEXT, shown_at REAL,
    shown_on TEXT);
CREATE TABLE jobs (
    key TEXT PRIMARY KEY, {_DATASET}, title TEXT NOT NULL, state TEXT NOT NULL, owner TEXT NOT NULL,
    starts INTEGER NOT NULL, progress REAL NOT NULL DEFAULT 0, error TEXT NOT NULL DEFAULT '')"""
    for table in tables.split(";"):
        catalogue.execute(table)


def _format_2(catalogue: sqlite3.Connection) -> None:
    """Deletions can be undone. Format 1's uploads are marked, so that they go on giving the data that they gave."""
    catalogue.execute(
        f"""CREATE TABLE deleted (
        id TEXT PRIMARY KEY, dataset TEXT REFERENCES datasets ON DELETE CASCADE, kind TEXT NOT NULL,
        title TEXT NOT NULL, deleted_at REAL NOT NULL, body TEXT NOT NULL, {_checksum("id, dataset, kind, body")})"""
    )
    catalogue.execute(
        """CREATE VIEW live_datasets AS SELECT id, name, folded_name FROM datasets
        WHERE id NOT IN (SELECT dataset FROM deleted WHERE kind = 'dataset')"""
    )
    for number, body in catalogue.execute("SELECT number, body FROM changes").fetchall():
        if (change := json.loads(body))["type"] == "added":
            change["uploads"] = [upload | AS_IN_FORMAT_1 for upload in change["uploads"]]
            catalogue.execute("UPDATE changes SET body = ? WHERE number = ?", (json.dumps(change), number))
    catalogue.execute(  # Any-sport tables
        "UPDATE settings SET value = json_set(value, '$.encoding', 'windows-1252') WHERE name LIKE 'table %'"
    )


def _format_3(catalogue: sqlite3.Connection) -> None:
    """A link can carry clips."""
    catalogue.execute(
        f"""CREATE TABLE clips (
        token TEXT NOT NULL REFERENCES links ON DELETE CASCADE, sha256 TEXT NOT NULL, {_checksum("token, sha256")},
        PRIMARY KEY (token, sha256))"""
    )


def _format_4(catalogue: sqlite3.Connection) -> None:
    """Other models than xG are pinned, each kind with its own version numbers."""
    catalogue.execute(
        f"""CREATE TABLE pins (
        {_DATASET}, kind TEXT NOT NULL, number INTEGER NOT NULL, fitted_at REAL NOT NULL, sha256 TEXT NOT NULL,
        size INTEGER NOT NULL, fitted_from TEXT NOT NULL, uploads TEXT NOT NULL,
        {_checksum("dataset, kind, number, sha256, size, fitted_from, uploads")},
        PRIMARY KEY (dataset, kind, number))"""
    )
    catalogue.execute(
        "INSERT INTO pins SELECT dataset, 'xg', number, fitted_at, sha256, shots, fitted_from, uploads FROM models"
    )
    catalogue.execute("DROP TABLE models")


def _format_5(catalogue: sqlite3.Connection) -> None:
    """People. The one key becomes the first admin's, as a hash, and browsers that it has signed in stay so."""
    person = "person TEXT NOT NULL REFERENCES people (id)"
    tables = f"""
CREATE TABLE people (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, folded_name TEXT NOT NULL,
    role TEXT NOT NULL, removed INTEGER NOT NULL DEFAULT 0, {_checksum("id, name, folded_name, role, removed")});
CREATE TABLE keys (
    sha256 TEXT PRIMARY KEY, {person}, kind TEXT NOT NULL, expires_at REAL, {_checksum("sha256, person, kind")});
CREATE TABLE readers ({_DATASET}, {person}, {_checksum("dataset, person")}, PRIMARY KEY (dataset, person));
CREATE TABLE log (
    number INTEGER PRIMARY KEY, at REAL NOT NULL, who TEXT NOT NULL,
    dataset TEXT REFERENCES datasets ON DELETE CASCADE, what TEXT NOT NULL, {_checksum("who, dataset, what")});
INSERT INTO people (id, name, folded_name, role) VALUES ('first', 'The analyst', 'the analyst', 'admin')"""
    for statement in tables.split(";"):
        catalogue.execute(statement)
    for table in ("changes", "answers", "links", "deleted"):  # a person's id, or the name of a stand-in
        catalogue.execute(f"ALTER TABLE {table} ADD COLUMN made_by TEXT NOT NULL DEFAULT 'first'")
    cookie = secrets.token_hex(4)
    for [key] in catalogue.execute("DELETE FROM settings WHERE name = 'key' RETURNING value").fetchall():
        cookie, ticket = digest(key)[:8], hmac.new(key.encode(), b"signed in", "sha256").hexdigest()
        rows = [(digest(key), "key"), (digest(ticket), "browser")]
        catalogue.executemany("INSERT INTO keys VALUES (?, 'first', ?, NULL)", rows)
    catalogue.execute("INSERT INTO settings VALUES ('cookie', ?)", (f"fairshot-{cookie}",))


STEPS: list[Callable[[sqlite3.Connection], None]] = [_format_1, _format_2, _format_3, _format_4, _format_5]


def latest_format() -> int:
    return len(STEPS)


def format_of(catalogue: sqlite3.Connection) -> int:
    return int(catalogue.execute("PRAGMA user_version").fetchone()[0])


def migrate(catalogue: sqlite3.Connection, to: int | None = None) -> None:
    """Inside the caller's transaction."""
    for number in range(format_of(catalogue), to or latest_format()):
        STEPS[number](catalogue)
        catalogue.execute(f"PRAGMA user_version = {number + 1}")
