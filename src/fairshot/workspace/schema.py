"""How to tell that a catalogue is ours to open, and is sound."""

import re
import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path

from fairshot.workspace import migrations


def checksum(*values: object) -> int:
    return zlib.crc32("\x1f".join(map(str, values)).encode())


def is_sound(connection: sqlite3.Connection) -> bool:
    """Of a catalogue in any format up to today's. Raises if the damage stops SQLite from looking."""
    connection.execute("BEGIN")  # one view of it, even if another process is migrating it
    if not 0 < (number := migrations.format_of(connection)) <= migrations.latest_format():
        return False
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.create_function("checksum", -1, checksum, deterministic=True)
        blank.execute("PRAGMA trusted_schema = ON")
        migrations.migrate(blank, to=number)
        wanted = _definitions(blank)
    altered = (
        f"SELECT 1 FROM {table} WHERE checksum IS NOT {summed[0]}"
        for table, sql in wanted.items()
        if (summed := re.search(r"checksum\(.*?\)", sql))
    )
    return (
        wanted.items() <= _definitions(connection).items()
        and connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
        and not any(connection.execute(query).fetchone() for query in altered)
    )


def _definitions(connection: sqlite3.Connection) -> dict[str, str]:
    return dict(map(tuple, connection.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL")))


def version_on_disk(catalogue: Path) -> int:
    """Found without changing a byte or making a file, which an ordinary connection would do. 0 if it cannot be told.

    An upgrade is only in the write-ahead log while the newer Fairshot is running, or if that was killed.
    """
    for how in ["readonly_shm=1"] * log_of(catalogue).exists() + ["immutable=1"]:
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{catalogue.as_uri()}?mode=ro&{how}", uri=True)) as it:
            return int(it.execute("PRAGMA user_version").fetchone()[0])
    return 0


def log_of(catalogue: Path) -> Path:
    return catalogue.with_name(f"{catalogue.name}-wal")
