"""The links that were revoked and the keys that were changed, which no restore may bring back.

Each leaves an empty file, named by its hash. That outlasts a damaged catalogue, which is when a backup is restored.
"""

import hashlib
from pathlib import Path

from fairshot.workspace.disk import files


def record(workspace_folder: Path, secret: str) -> None:
    mark = _mark(workspace_folder, secret)
    mark.parent.mkdir(exist_ok=True)
    mark.touch()
    files.flush(mark.parent)


def includes(workspace_folder: Path, secret: str) -> bool:
    return _mark(workspace_folder, secret).exists()


def _mark(workspace_folder: Path, secret: str) -> Path:
    return workspace_folder / "withdrawn" / hashlib.sha256(secret.encode()).hexdigest()
