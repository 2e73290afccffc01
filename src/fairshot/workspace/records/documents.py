"""What Fairshot itself keeps with a dataset, such as frozen reports and what a feed has seen. No export holds them."""

import base64
import sqlite3
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from fairshot.workspace.catalogue import Workspace

T = TypeVar("T")
_WHERE = "WHERE dataset = ? AND kind = ? AND folded_name = ?"


@dataclass(frozen=True)
class Documents(Generic[T]):
    """Those of one kind. Each has a dataset and a name, and is stored as packed JSON."""

    kind: str
    type: type[T]

    def get(self, workspace: Workspace, dataset_id: str, name: str = "") -> T | None:
        with workspace.reading() as connection:
            return self._get(connection, dataset_id, name)

    def has(self, workspace: Workspace, dataset_id: str, name: str = "") -> bool:
        return bool(workspace.read(f"SELECT 1 FROM saved {_WHERE}", dataset_id, self.kind, name))

    def of_all_datasets(self, workspace: Workspace) -> list[tuple[str, T]]:
        """With each one's dataset id, leaving out deleted datasets."""
        rows = workspace.read(
            "SELECT dataset, body FROM saved JOIN live_datasets ON dataset = id WHERE kind = ?", self.kind
        )
        return [(row["dataset"], self._unpacked(row["body"])) for row in rows]

    def put(self, workspace: Workspace, dataset_id: str, name: str, document: T) -> None:
        with workspace.transaction() as connection:
            self._put(connection, dataset_id, name, document)

    def amend(self, workspace: Workspace, dataset_id: str, name: str, change: Callable[[T], T]) -> T:
        """Changes it as it stands now, so that two writers lose nothing. A missing one starts from its defaults."""
        with workspace.transaction() as connection:
            changed = change(self._get(connection, dataset_id, name) or self.type())
            self._put(connection, dataset_id, name, changed)
        return changed

    def drop(self, workspace: Workspace, dataset_id: str, name: str) -> None:
        workspace.write(f"DELETE FROM saved {_WHERE}", dataset_id, self.kind, name)

    def _get(self, connection: sqlite3.Connection, dataset_id: str, name: str) -> T | None:
        row = connection.execute(f"SELECT body FROM saved {_WHERE}", (dataset_id, self.kind, name)).fetchone()
        return self._unpacked(row["body"]) if row else None

    def _put(self, transaction: sqlite3.Connection, dataset_id: str, name: str, document: T) -> None:
        body = base64.b64encode(zlib.compress(msgspec.json.encode(document), 1)).decode()
        transaction.execute(
            "INSERT OR REPLACE INTO saved (dataset, kind, folded_name, body) VALUES (?,?,?,?)",
            (dataset_id, self.kind, name, body),
        )

    def _unpacked(self, body: str) -> T:
        return msgspec.json.decode(zlib.decompress(base64.b64decode(body)), type=self.type)
