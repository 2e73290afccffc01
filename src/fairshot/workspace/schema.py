"""The catalogue's tables, and how to tell that a catalogue is ours to open and is sound."""

import sqlite3
import struct
import zlib
from contextlib import closing, suppress
from pathlib import Path

FORMAT_VERSION = 1

# SQLite notices damage to its own structure, but not to the values in a row. So these rows carry a checksum.
_SUMMED = {
    "settings": "name, value",
    "datasets": "id, name, folded_name",
    "changes": "dataset, body, undone",
    "models": "dataset, number, sha256, shots, fitted_from, uploads",
    "snapshots": "dataset, id, metric, body",
    "answers": "dataset, reviewer, kind, snapshot, body",
    "saved": "dataset, kind, folded_name, body",
}
_SUM = {table: f"checksum INTEGER AS (checksum({columns})) STORED" for table, columns in _SUMMED.items()}
_DATASET = "dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE"
TABLES = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL, {_SUM["settings"]});
CREATE TABLE datasets (id TEXT PRIMARY KEY, name TEXT NOT NULL, folded_name TEXT NOT NULL UNIQUE, {_SUM["datasets"]});
CREATE TABLE changes (
    number INTEGER PRIMARY KEY, {_DATASET}, made_at REAL NOT NULL, body TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0, {_SUM["changes"]});
CREATE TABLE models (
    {_DATASET}, number INTEGER NOT NULL, fitted_at REAL NOT NULL, sha256 TEXT NOT NULL, shots INTEGER NOT NULL,
    fitted_from TEXT NOT NULL, uploads TEXT NOT NULL, {_SUM["models"]}, PRIMARY KEY (dataset, number));
CREATE TABLE snapshots (
    {_DATASET}, id TEXT NOT NULL, metric TEXT NOT NULL, body TEXT NOT NULL, {_SUM["snapshots"]},
    PRIMARY KEY (dataset, id));
CREATE TABLE answers (
    number INTEGER PRIMARY KEY, {_DATASET}, made_at REAL NOT NULL, reviewer TEXT NOT NULL, kind TEXT NOT NULL,
    snapshot TEXT, body TEXT NOT NULL, {_SUM["answers"]});
CREATE TABLE links (
    token TEXT PRIMARY KEY, {_DATASET}, kind TEXT NOT NULL, title TEXT NOT NULL, recipient TEXT NOT NULL,
    made_at REAL NOT NULL, expires_at REAL NOT NULL, revoked INTEGER NOT NULL DEFAULT 0,
    views INTEGER NOT NULL DEFAULT 0, replies INTEGER NOT NULL DEFAULT 0, content_crc INTEGER NOT NULL,
    content BLOB NOT NULL);
CREATE TABLE saved (
    number INTEGER PRIMARY KEY, {_DATASET}, kind TEXT NOT NULL, folded_name TEXT NOT NULL, body TEXT NOT NULL,
    {_SUM["saved"]}, UNIQUE (dataset, kind, folded_name));
CREATE TABLE deliveries (
    id TEXT PRIMARY KEY, {_DATASET}, holder TEXT NOT NULL, body TEXT NOT NULL, report TEXT, shown_at REAL,
    shown_on TEXT);
CREATE TABLE jobs (
    key TEXT PRIMARY KEY, {_DATASET}, title TEXT NOT NULL, state TEXT NOT NULL, owner TEXT NOT NULL,
    starts INTEGER NOT NULL, progress REAL NOT NULL DEFAULT 0, error TEXT NOT NULL DEFAULT '');
PRAGMA user_version = {FORMAT_VERSION};
"""

# From SQLite's file format: sqlite.org/fileformat2.html
_LOG_HEADER, _FRAME_HEADER = struct.Struct(">8xI4x8s8x"), struct.Struct(">I4x8s8x")
_USER_VERSION = struct.Struct(">60xi")


def checksum(*values: object) -> int:
    return zlib.crc32("\x1f".join(map(str, values)).encode())


def is_sound(connection: sqlite3.Connection) -> bool:
    """Raises if the damage stops SQLite from looking."""
    altered = (f"SELECT 1 FROM {table} WHERE checksum IS NOT checksum({columns})" for table, columns in _SUMMED.items())
    defined = {row[0] for row in connection.execute("SELECT sql FROM sqlite_master")}
    return (
        connection.execute("PRAGMA user_version").fetchone()[0] == FORMAT_VERSION
        and all(sql in defined for sql in map(str.strip, TABLES.split(";")) if sql.startswith("CREATE"))
        and connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
        and not any(connection.execute(query).fetchone() for query in altered)
    )


def version_on_disk(catalogue: Path) -> int:
    """Found without changing a byte or making a file, which an ordinary connection would do. 0 if it cannot be told."""
    version, address = 0, f"{catalogue.as_uri()}?mode=ro&immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as unlocked:
        [version] = unlocked.execute("PRAGMA user_version").fetchone()
    return max(version, _version_in_log(log_of(catalogue)))


def log_of(catalogue: Path) -> Path:
    return catalogue.with_name(f"{catalogue.name}-wal")


def _version_in_log(log: Path) -> int:
    """An upgrade is only in the write-ahead log while the newer Fairshot is running, or if that was killed."""
    version = 0
    with suppress(OSError, struct.error), log.open("rb") as file:
        page_size, salt = _LOG_HEADER.unpack(file.read(_LOG_HEADER.size))
        while frame := file.read(_FRAME_HEADER.size + min(page_size, 2**16)):
            if _FRAME_HEADER.unpack_from(frame) == (1, salt):
                [version] = _USER_VERSION.unpack_from(frame, _FRAME_HEADER.size)
    return version
