"""A dataset's uploaded files, from which all its tables are built."""

from pathlib import Path

from fairshot.errors import Damaged
from fairshot.workspace.disk import files


def checked(file: Path, name: str) -> Path:
    """The stored copy of the upload called `name`, if it is still what was uploaded."""
    if not files.is_intact(file):
        raise Damaged(
            f"The workspace's copy of {name} is damaged or missing. Upload the same file again, "
            "or restore a backup with “fairshot restore FILE.zip”."
        )
    return file
