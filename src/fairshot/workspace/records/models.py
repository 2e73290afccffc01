"""A dataset's pinned xG models. The latest scores every shot, new ones too, until the analyst refits."""

import io
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fairshot.errors import Damaged
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.disk import files


@dataclass(frozen=True)
class Pin:
    number: int  # the model's version: 1 for the first fit
    fitted_at: float
    sha256: str
    shots: int  # in the dataset at the time
    fitted_from: str  # a key of all that went into the fit
    uploads: tuple[str, ...]  # the hashes of the dataset's uploads at the time


def pins(workspace: Workspace, dataset_id: str) -> list[Pin]:
    """Oldest first."""
    return list(map(_pin, workspace.read("SELECT * FROM models WHERE dataset = ? ORDER BY number", dataset_id)))


def _pin(row: sqlite3.Row) -> Pin:
    uploads = tuple(row["uploads"].split())
    return Pin(row["number"], row["fitted_at"], row["sha256"], row["shots"], row["fitted_from"], uploads)


def pin(
    workspace: Workspace, dataset_id: str, number: int, model: bytes, shots: int, fitted_from: str, uploads: set[str]
) -> None:
    """If two fits race for one version number, the first to finish keeps it."""
    sha256 = files.keep(io.BytesIO(model), workspace.dataset_folder(dataset_id) / "models")
    row = (dataset_id, number, time.time(), sha256, shots, fitted_from, " ".join(sorted(uploads)))
    workspace.write("INSERT OR IGNORE INTO models VALUES (?, ?, ?, ?, ?, ?, ?)", *row)


def adopt(transaction: sqlite3.Connection, dataset_id: str, theirs: Sequence[Pin]) -> dict[int, int]:
    """An export's models, after the dataset's own, whose latest stays in use. Returns their version numbers here."""
    rows = transaction.execute("SELECT * FROM models WHERE dataset = ? ORDER BY number", (dataset_id,)).fetchall()
    own = list(map(_pin, rows))
    number_of = {(it.sha256, it.fitted_at): it.number for it in own}
    new = [it for it in theirs if (it.sha256, it.fitted_at) not in number_of]
    for number, it in enumerate([*new, *own[-1:]] if new else [], len(own) + 1):
        row = (dataset_id, number, it.fitted_at, it.sha256, it.shots, it.fitted_from, " ".join(it.uploads))
        transaction.execute("INSERT INTO models VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        number_of.setdefault((it.sha256, it.fitted_at), number)
    return {it.number: number_of[it.sha256, it.fitted_at] for it in theirs}


def is_intact(workspace: Workspace, dataset_id: str, pinned: Pin) -> bool:
    return files.is_intact(_file(workspace, dataset_id, pinned.sha256))


def load(workspace: Workspace, dataset_id: str, pinned: Pin) -> bytes:
    advice = "fit a new version with “fairshot xg --dataset NAME --refit”"
    return read(workspace, dataset_id, pinned.sha256, f"Version {pinned.number} of this dataset's xG model", advice)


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
