"""The workspace's folder and its SQLite catalogue."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from fairshot.errors import FairshotError

FORMAT_VERSION = 1
_TABLES = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE datasets (id TEXT PRIMARY KEY, name TEXT NOT NULL, folded_name TEXT NOT NULL UNIQUE)",
    """CREATE TABLE changes (
        number INTEGER PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
        made_at REAL NOT NULL, body TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE models (
        dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE, number INTEGER NOT NULL, fitted_at REAL NOT NULL,
        sha256 TEXT NOT NULL, shots INTEGER NOT NULL, fitted_from TEXT NOT NULL, uploads TEXT NOT NULL,
        PRIMARY KEY (dataset, number))""",
    """CREATE TABLE snapshots (
        dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE, id TEXT NOT NULL, metric TEXT NOT NULL,
        body TEXT NOT NULL, PRIMARY KEY (dataset, id))""",
    """CREATE TABLE answers (
        number INTEGER PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE, made_at REAL NOT NULL,
        reviewer TEXT NOT NULL, kind TEXT NOT NULL, snapshot TEXT, body TEXT NOT NULL)""",
    """CREATE TABLE links (
        token TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE, kind TEXT NOT NULL,
        title TEXT NOT NULL, recipient TEXT NOT NULL, made_at REAL NOT NULL, expires_at REAL NOT NULL,
        revoked INTEGER NOT NULL DEFAULT 0, views INTEGER NOT NULL DEFAULT 0, replies INTEGER NOT NULL DEFAULT 0,
        content BLOB NOT NULL)""",
    """CREATE TABLE saved (
        number INTEGER PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE, kind TEXT NOT NULL,
        folded_name TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (dataset, kind, folded_name))""",
    """CREATE TABLE jobs (
        key TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE, title TEXT NOT NULL,
        state TEXT NOT NULL, owner TEXT NOT NULL, starts INTEGER NOT NULL, heartbeat REAL NOT NULL,
        progress REAL NOT NULL DEFAULT 0, error TEXT NOT NULL DEFAULT '')""",
)
_WAIT_FOR_LOCK_S = 30
_KEY_BYTES = 32


def default_folder() -> Path:
    return Path(os.environ.get("FAIRSHOT_HOME") or platformdirs.user_data_dir("fairshot", appauthor=False)).expanduser()


@dataclass(frozen=True)
class Workspace:
    """Holds no connection, so it can be handed to any thread or process."""

    folder: Path

    @classmethod
    def open(cls, folder: Path | None = None) -> "Workspace":
        """Creates the workspace if need be, readable by this user alone."""
        workspace = cls((folder or default_folder()).resolve())
        try:
            workspace.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not workspace._catalogue.exists():
                workspace._catalogue.touch(mode=0o600)
            workspace._prepare()
        except (OSError, sqlite3.DatabaseError) as error:
            raise FairshotError(f"The workspace {workspace.folder} cannot be opened: {error}.") from error
        return workspace

    def read(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with closing(self._connect()) as connection:
            return connection.execute(sql, values).fetchall()

    def write(self, sql: str, *values: Any) -> int:
        """The number of rows changed."""
        with self.transaction() as connection:
            return connection.execute(sql, values).rowcount

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Other writers wait, so what is read inside still holds when it is written."""
        with closing(self._connect()) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def setting(self, name: str) -> str | None:
        return next((row["value"] for row in self.read("SELECT value FROM settings WHERE name = ?", name)), None)

    def store_setting(self, name: str, value: str) -> None:
        self.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    @property
    def key(self) -> str:
        """What signs the analyst in. It is made with the workspace."""
        return str(self.read("SELECT value FROM settings WHERE name = 'key'")[0]["value"])

    def change_key(self) -> str:
        self.store_setting("key", key := secrets.token_urlsafe(_KEY_BYTES))
        return key

    def dataset_folder(self, dataset_id: str) -> Path:
        return self.folder / "datasets" / dataset_id

    @property
    def reference_folder(self) -> Path:
        """Where a club's own reference models are kept."""
        return self.folder / "reference_models"

    @property
    def _catalogue(self) -> Path:
        return self.folder / "catalogue.sqlite"

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._catalogue, timeout=_WAIT_FOR_LOCK_S, isolation_level=None)
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    def _prepare(self) -> None:
        [(version,)] = self.read("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise FairshotError(f"The workspace {self.folder} was written by a newer Fairshot. Upgrade to open it.")
        if version == FORMAT_VERSION:
            return
        with self.transaction() as connection:
            if connection.execute("PRAGMA user_version").fetchone()[0] == 0:  # unless another process was quicker
                for table in _TABLES:
                    connection.execute(table)
                connection.execute("INSERT INTO settings VALUES ('key', ?)", (secrets.token_urlsafe(_KEY_BYTES),))
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        self.read("PRAGMA journal_mode = WAL")
