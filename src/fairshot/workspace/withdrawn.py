"""The links that were revoked, the keys that were changed and the people who were removed: no restore brings them back.

Each leaves an empty file, named by its hash. That outlasts a damaged catalogue, which is when a backup is restored.
"""

import hashlib
from pathlib import Path

from fairshot.workspace.disk import files


def digest(secret: str) -> str:
    """Secrets are long and random, so a plain hash cannot be searched."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def record(workspace_folder: Path, secret: str) -> None:
    record_digest(workspace_folder, digest(secret))


def record_digest(workspace_folder: Path, sha256: str) -> None:
    mark = _mark(workspace_folder, sha256)
    mark.parent.mkdir(exist_ok=True)
    mark.touch()
    files.flush(mark.parent)


def includes(workspace_folder: Path, secret: str) -> bool:
    return includes_digest(workspace_folder, digest(secret))


def includes_digest(workspace_folder: Path, sha256: str) -> bool:
    return _mark(workspace_folder, sha256).exists()


def _mark(workspace_folder: Path, sha256: str) -> Path:
    return workspace_folder / "withdrawn" / bytes.fromhex(sha256).hex()  # a backup's text is never a path
