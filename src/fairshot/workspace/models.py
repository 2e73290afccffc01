"""A dataset's pinned xG models. The latest scores every shot, new ones too, until the analyst refits."""

import io
import time
from dataclasses import dataclass

from fairshot.workspace import files
from fairshot.workspace.catalogue import Workspace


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
    return [
        Pin(
            row["number"],
            row["fitted_at"],
            row["sha256"],
            row["shots"],
            row["fitted_from"],
            tuple(row["uploads"].split()),
        )
        for row in workspace.read("SELECT * FROM models WHERE dataset = ? ORDER BY number", dataset_id)
    ]


def pin(
    workspace: Workspace, dataset_id: str, number: int, model: bytes, shots: int, fitted_from: str, uploads: set[str]
) -> None:
    """If two fits race for one version number, the first to finish keeps it."""
    sha256 = files.keep(io.BytesIO(model), workspace.dataset_folder(dataset_id) / "models")
    row = (dataset_id, number, time.time(), sha256, shots, fitted_from, " ".join(sorted(uploads)))
    workspace.write("INSERT OR IGNORE INTO models VALUES (?, ?, ?, ?, ?, ?, ?)", *row)


def load(workspace: Workspace, dataset_id: str, pinned: Pin) -> bytes:
    return (workspace.dataset_folder(dataset_id) / "models" / pinned.sha256).read_bytes()
