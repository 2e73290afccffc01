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


def pins(workspace: Workspace, dataset_id: str) -> list[Pin]:
    """Oldest first."""
    rows = workspace.read(
        "SELECT number, fitted_at, sha256, shots, fitted_from FROM models WHERE dataset = ? ORDER BY 1", dataset_id
    )
    return [Pin(*row) for row in rows]


def pin(workspace: Workspace, dataset_id: str, number: int, model: bytes, shots: int, fitted_from: str) -> None:
    """If two fits race for one version number, the first to finish keeps it."""
    sha256 = files.keep(io.BytesIO(model), workspace.dataset_folder(dataset_id) / "models")
    workspace.write(
        "INSERT OR IGNORE INTO models VALUES (?, ?, ?, ?, ?, ?)",
        dataset_id,
        number,
        time.time(),
        sha256,
        shots,
        fitted_from,
    )


def load(workspace: Workspace, dataset_id: str, pinned: Pin) -> bytes:
    return (workspace.dataset_folder(dataset_id) / "models" / pinned.sha256).read_bytes()
