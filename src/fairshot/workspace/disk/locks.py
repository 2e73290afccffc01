"""Locks that the operating system drops when their process ends, however it ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def held(file: Path) -> Iterator[None]:
    """Waits for its turn. Another thread may leave the block than entered it."""
    file.parent.mkdir(exist_ok=True)
    try:
        with FileLock(file, thread_local=False):
            yield
    finally:
        with suppress(OSError):
            file.unlink()


def is_held(file: Path) -> bool:
    if not file.exists():
        return False
    try:
        with FileLock(file, timeout=0):
            return False
    except Timeout:
        return True
