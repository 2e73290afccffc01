"""This process's connections to catalogues, which stay open between queries.

Opening one costs far more than a query and needs room on the disk. An open one also shows other processes that the
workspace is in use.
"""

import atexit
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fairshot.workspace import schema

_WAIT_FOR_LOCK_S = 30
_MOST_IDLE = 16

_guard = threading.Lock()
_idle: list[tuple[Path, int, sqlite3.Connection]] = []  # with the file's inode; the last to be used comes last


def connect(catalogue: Path, options: str = "mode=rw", wait_s: float = _WAIT_FOR_LOCK_S) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{catalogue.as_uri()}?{options}", wait_s, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.row_factory = sqlite3.Row
    connection.create_function("checksum", -1, schema.checksum, deterministic=True)
    for pragma in ("foreign_keys", "secure_delete", "trusted_schema"):
        connection.execute(f"PRAGMA {pragma} = ON")
    return connection


@contextmanager
def borrowed(catalogue: Path) -> Iterator[sqlite3.Connection]:
    """A transaction that is left open is rolled back."""
    identity = catalogue, catalogue.stat().st_ino
    with _guard:
        place = next((place for place in reversed(range(len(_idle))) if _idle[place][:2] == identity), None)
        connection = None if place is None else _idle.pop(place)[2]
    connection = connection or connect(catalogue)
    try:
        yield connection
    finally:
        connection.rollback()
        with _guard:
            _idle.append((*identity, connection))
            if len(_idle) > _MOST_IDLE:
                _idle.pop(0)[2].close()


@atexit.register
def close(catalogue: Path | None = None) -> None:
    """Those of one catalogue, or all."""
    with _guard:
        for entry in [entry for entry in _idle if catalogue in (None, entry[0])]:
            _idle.remove(entry)
            entry[2].close()
