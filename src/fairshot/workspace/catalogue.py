"""The workspace's folder and its SQLite catalogue."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from fairshot.errors import Damaged, FairshotError, StorageFault, no_room, plain_words
from fairshot.roles import Person
from fairshot.workspace import connections, migrations, schema
from fairshot.workspace.disk import files, locks

SET_ASIDE = "before-restore-"  # starts the name of the folder to which a restore moves what it replaces
BEFORE_UPGRADE = "catalogue-of-format-"  # starts the name of the copy that is made before a migration
_ROOM_FOR_A_WRITE = 2**20
_checked: set[Path] = set()  # the catalogues that this process has found sound


def default_folder() -> Path:
    return Path(os.environ.get("FAIRSHOT_HOME") or platformdirs.user_data_dir("fairshot", appauthor=False)).expanduser()


@dataclass(frozen=True)
class Workspace:
    """Holds no connection, so it can be handed to any thread or process."""

    folder: Path
    # Who works through this: a person's id or name, or a stand-in. Empty is whoever has this computer's login.
    acting: Person | str = field(default="", compare=False)

    def acting_as(self, who: Person | str) -> "Workspace":
        return Workspace(self.folder, who)

    @classmethod
    def at(cls, folder: Path | None = None) -> "Workspace":
        """Touches nothing, so the workspace need not exist. One of a newer Fairshot is refused."""
        workspace = cls((folder or default_folder()).resolve(), "" if folder else os.environ.get("FAIRSHOT_AS", ""))
        if not workspace.is_open:
            workspace._refuse_if_newer(schema.version_on_disk(workspace.catalogue))
        return workspace

    @classmethod
    def open(cls, folder: Path | None = None) -> "Workspace":
        """Creates the workspace if need be, readable by this user alone. Each process checks and migrates it once."""
        workspace = cls.at(folder)
        try:
            if not workspace.catalogue.exists():
                workspace._create()
        except OSError as error:
            raise StorageFault(f"The workspace {workspace.folder} cannot be opened. {plain_words(error)}") from error
        workspace._refuse_if_newer(workspace.read("PRAGMA user_version")[0][0])
        if not workspace.is_open:
            with workspace.reading() as connection:
                if not schema.is_sound(connection):
                    raise workspace._damaged()
            workspace._migrate()
            _checked.add(workspace.catalogue)
        return workspace

    @property
    def is_open(self) -> bool:
        return self.catalogue in _checked

    def close(self) -> None:
        """Lets go of the catalogue, as Windows requires before a folder is moved or deleted."""
        _checked.discard(self.catalogue)
        connections.close(self.catalogue)

    def read(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self.reading() as connection:
            return connection.execute(sql, values).fetchall()

    def write(self, sql: str, *values: Any) -> int:
        """The number of rows changed."""
        with self.transaction() as connection:
            return connection.execute(sql, values).rowcount

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Works on a full disk too."""
        with self.in_plain_words():
            with connections.borrowed(self.catalogue) as connection:
                if self._can_read_through(connection):
                    yield connection
                    return
            with closing(connections.connect(self.catalogue, "mode=ro&immutable=1")) as connection:
                yield connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Other writers wait, so what is read inside still holds when it is written."""
        with self.in_plain_words(), connections.borrowed(self.catalogue) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def scrub(self) -> None:
        """Empties the write-ahead log, which still has the earlier copies of whatever was deleted."""
        with suppress(StorageFault):
            self.read("PRAGMA wal_checkpoint(TRUNCATE)")

    def in_use_elsewhere(self) -> bool:
        """Whether another process has the workspace open. Not for use while other threads of this one do."""
        connections.close(self.catalogue)
        try:
            with closing(connections.connect(self.catalogue, wait_s=0)) as connection:
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            return error.sqlite_errorname.startswith("SQLITE_BUSY")
        return False

    @contextmanager
    def in_plain_words(self) -> Iterator[None]:
        """Turns SQLite's faults into what the analyst can do about them."""
        try:
            yield
        except (FileNotFoundError, UnicodeDecodeError) as error:
            raise self._damaged() from error
        except sqlite3.IntegrityError as error:
            if error.sqlite_errorname == "SQLITE_CONSTRAINT_FOREIGNKEY":
                raise FairshotError("The dataset has been deleted.") from error
            raise
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            kind = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
            if kind == "FULL" or (kind in ("IOERR", "CANTOPEN") and files.room(self.folder) < _ROOM_FOR_A_WRITE):
                raise StorageFault(no_room(self.folder)) from error
            if kind == "BUSY":
                raise StorageFault(f"Another program has locked {self.catalogue}. Close it, and try again.") from error
            if kind in ("IOERR", "CANTOPEN", "READONLY", "PERM", "PROTOCOL"):
                raise StorageFault(
                    f"{self.catalogue} cannot be used ({error}). Check that its disk has room and can be written to."
                ) from error
            if kind != "ERROR" or not self.is_open:  # once it has been found sound, a plain error is in our own SQL
                raise self._damaged() from error
            raise

    def setting(self, name: str) -> str | None:
        return next((row["value"] for row in self.read("SELECT value FROM settings WHERE name = ?", name)), None)

    def store_setting(self, name: str, value: str) -> None:
        if self.setting(name) != value:
            self.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def dataset_folder(self, dataset_id: str) -> Path:
        return self.datasets_folder / dataset_id

    @property
    def datasets_folder(self) -> Path:
        return self.folder / "datasets"

    @property
    def reference_folder(self) -> Path:
        """Where a club's own reference models are kept."""
        return self.folder / "reference_models"

    @property
    def mappings_folder(self) -> Path:
        return self.folder / "mappings"

    @property
    def locks_folder(self) -> Path:
        return self.folder / "locks"

    @property
    def catalogue(self) -> Path:
        return self.folder / "catalogue.sqlite"

    def _can_read_through(self, connection: sqlite3.Connection) -> bool:
        """The first reader has to make the log's index, which takes room. With nothing logged it can do without."""
        try:
            connection.execute("PRAGMA user_version").fetchall()
        except sqlite3.OperationalError as error:
            log = schema.log_of(self.catalogue)
            if error.sqlite_errorname.startswith("SQLITE_BUSY") or (log.exists() and log.stat().st_size):
                raise
            return False
        return True

    def _create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locks.held(self.locks_folder / "creating"):
            if self.catalogue.exists():  # another process was quicker
                return
            if any(self.datasets_folder.glob("*/uploads/*")) or any(self.folder.glob(f"{SET_ASIDE}*")):
                raise self._damaged()  # starting afresh would hide the loss
            self.close()
            with closing(connections.connect(self.catalogue, "mode=memory")) as fresh:
                migrations.migrate(fresh)
                with files.replacing(self.catalogue) as draft, self.in_plain_words():
                    copy_catalogue(fresh, draft)

    def _migrate(self) -> None:
        """The catalogue is copied aside, and then takes all its steps or none."""
        if self.read("PRAGMA user_version")[0][0] == migrations.latest_format():
            return
        with self.transaction() as connection:
            if (number := migrations.format_of(connection)) < migrations.latest_format():  # unless another was quicker
                with files.replacing(self.folder / f"{BEFORE_UPGRADE}{number}.sqlite") as draft, self.reading() as old:
                    copy_catalogue(old, draft)
                    with closing(connections.connect(draft)) as copy:  # an old format holds a key in the clear
                        copy.execute("UPDATE settings SET value = ? WHERE name = 'key'", (secrets.token_urlsafe(),))
                migrations.migrate(connection)
        self.scrub()

    def _refuse_if_newer(self, version: int) -> None:
        if version > migrations.latest_format():
            raise FairshotError(f"The workspace {self.folder} was written by a newer Fairshot. Upgrade to open it.")

    def _damaged(self) -> Damaged:
        return Damaged(
            f"{self.catalogue} is damaged or missing. Restore a backup with “fairshot restore FILE.zip”. "
            "Without one, move the folder away and import your files again."
        )


def copy_catalogue(source: sqlite3.Connection, file: Path) -> None:
    """As it stands at one moment, whoever is writing to it."""
    file.touch(mode=0o600)
    with closing(connections.connect(file)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")  # the copy is a draft, and its journal would only be left behind
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = WAL")
