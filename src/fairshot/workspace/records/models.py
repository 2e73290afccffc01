"""A dataset's pinned models. The latest of each kind scores every match, new ones too, until the analyst refits."""

import io
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fairshot.errors import Damaged
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.disk import files

XG = "xg"


@dataclass(frozen=True)
class Pin:
    number: int  # the model's version: 1 for the first fit
    fitted_at: float
    sha256: str
    size: int  # the shots or matches that it had to learn from
    fitted_from: str  # a key of all that went into the fit
    uploads: tuple[str, ...]  # the hashes of the dataset's uploads at the time
    kind: str = XG


def pins(workspace: Workspace, dataset_id: str, kind: str | None = XG) -> list[Pin]:
    """Oldest first. Without a kind, those of all."""
    rows = workspace.read("SELECT * FROM pins WHERE dataset = ? ORDER BY kind, number", dataset_id)
    return [_pin(row) for row in rows if kind in (None, row["kind"])]


def _pin(row: sqlite3.Row) -> Pin:
    uploads = tuple(row["uploads"].split())
    return Pin(row["number"], row["fitted_at"], row["sha256"], row["size"], row["fitted_from"], uploads, row["kind"])


def _row(dataset_id: str, it: Pin) -> tuple[object, ...]:
    return dataset_id, it.kind, it.number, it.fitted_at, it.sha256, it.size, it.fitted_from, " ".join(it.uploads)


def keep(
    workspace: Workspace,
    dataset_id: str,
    kind: str,
    number: int,
    model: bytes,
    size: int,
    fitted_from: str,
    uploads: set[str],
) -> Pin:
    """Stores the model, which is no version of the dataset's until it is given to `pin`."""
    sha256 = files.keep(io.BytesIO(model), workspace.dataset_folder(dataset_id) / "models")
    return Pin(number, time.time(), sha256, size, fitted_from, tuple(sorted(uploads)), kind)


def pin(workspace: Workspace, dataset_id: str, pinned: Pin) -> None:
    """If two fits race for one version number, the first to finish keeps it."""
    workspace.write("INSERT OR IGNORE INTO pins VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *_row(dataset_id, pinned))


def adopt(transaction: sqlite3.Connection, dataset_id: str, theirs: Sequence[Pin], kind: str) -> dict[int, int]:
    """An export's models, after the dataset's own, whose latest stays in use. Returns their version numbers here."""
    rows = transaction.execute("SELECT * FROM pins WHERE dataset = ? AND kind = ? ORDER BY number", (dataset_id, kind))
    own, theirs = list(map(_pin, rows.fetchall())), [it for it in theirs if it.kind == kind]
    number_of = {(it.sha256, it.fitted_at): it.number for it in own}
    new = [it for it in theirs if (it.sha256, it.fitted_at) not in number_of]
    for number, it in enumerate([*new, *own[-1:]] if new else [], len(own) + 1):
        transaction.execute(
            "INSERT INTO pins VALUES (?, ?, ?, ?, ?, ?, ?, ?)", _row(dataset_id, replace(it, number=number))
        )
        number_of.setdefault((it.sha256, it.fitted_at), number)
    return {it.number: number_of[it.sha256, it.fitted_at] for it in theirs}


def is_intact(workspace: Workspace, dataset_id: str, pinned: Pin) -> bool:
    return files.is_intact(_file(workspace, dataset_id, pinned.sha256))


def read(workspace: Workspace, dataset_id: str, sha256: str, title: str, advice: str) -> bytes:
    file = _file(workspace, dataset_id, sha256)
    if not files.is_intact(file):
        raise Damaged(
            f"{title} is damaged or missing in the workspace. Restore a backup with “fairshot restore FILE.zip”, "
            f"or {advice}."
        )
    return file.read_bytes()


def _file(workspace: Workspace, dataset_id: str, sha256: str) -> Path:
    return workspace.dataset_folder(dataset_id) / "models" / sha256
