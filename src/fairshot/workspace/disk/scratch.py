"""Temporary folders that do not pile up when their process is killed: the next one clears them away."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.disk import locks

_PREFIX = ".fairshot-scratch-"


@contextmanager
def folder(inside: Path) -> Iterator[Path]:
    """An empty one, readable by this user alone."""
    clear_abandoned(inside)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, dir=inside, ignore_cleanup_errors=True) as name,
        locks.held(Path(name) / "lock"),
    ):
        (work := Path(name).resolve() / "work").mkdir()
        yield work


@contextmanager
def workspace() -> Iterator[Workspace]:
    with folder(Path(tempfile.gettempdir())) as place:
        try:
            yield Workspace.open(place)
        finally:
            Workspace(place).close()


def clear_abandoned(inside: Path) -> None:
    for other in inside.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # another user's
            if (other / "work").exists() and not locks.is_held(other / "lock"):  # the lock is taken first
                shutil.rmtree(other)
