"""Files that appear whole or not at all. Those that are kept for good are named by the hash of their bytes."""

import functools
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

DRAFT = ".part"
BLOCK_BYTES = 2**20


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A free name for a file or a folder. Whatever is still under it afterwards is removed."""
    draft = folder / f"{secrets.token_hex(8)}{DRAFT}"
    try:
        yield draft
    except OSError as error:
        error.filename = error.filename or str(folder)  # a failed write does not say where
        raise
    finally:
        remove(draft)


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A draft to write, which then takes the file's place in one step."""
    with draft_in(file.parent) as draft:
        yield draft
        put_in_place(draft, file)


def write(file: Path, content: bytes) -> None:
    """A file that was there stays as it was unless this succeeds, and keeps its permissions if it does."""
    if file.exists() and not file.is_file():  # such as /dev/stdout, which cannot be replaced
        file.write_bytes(content)
        return
    try:
        with replacing(file.resolve()) as draft:
            draft.touch()
            if file.exists():
                shutil.copymode(file, draft)
            draft.write_bytes(content)
    except OSError as error:
        error.filename = str(file)
        raise


def put_in_place(draft: Path, file: Path) -> None:
    flush(draft)
    draft.replace(file)
    flush(file.parent)


def flush(path: Path) -> None:
    """Makes a file's bytes, or a folder's names, outlast a power cut."""
    if path.is_file():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):  # Windows cannot open a folder, and has no need to
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove(path: Path) -> None:
    """A file or a folder, as far as that can be done now."""
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()


def room(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def keep(stream: IO[bytes], folder: Path) -> str:
    """Copies the stream into `folder` and returns its name there."""
    sha256 = hashlib.sha256()
    with draft_in(folder) as draft:
        with draft.open("wb") as file:
            while block := stream.read(BLOCK_BYTES):
                sha256.update(block)
                file.write(block)
        put_in_place(draft, folder / sha256.hexdigest())
    return sha256.hexdigest()


def keep_also(kept: Path, folder: Path) -> None:
    """Gives a kept file a second home, in place of any damaged copy there."""
    if is_intact(folder / kept.name):
        return
    with replacing(folder / kept.name) as draft:
        try:
            draft.hardlink_to(kept)
        except OSError:  # a file system without links
            shutil.copyfile(kept, draft)


def is_intact(kept: Path) -> bool:
    """Whether it is there, with the bytes that its name stands for."""
    return sha256_of(kept) == kept.name


def sha256_of(file: Path) -> str | None:
    """None if it is missing. A process reads each file once, and again only when it has changed."""
    try:
        status = file.stat()
        return _sha256(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return None


@functools.lru_cache(maxsize=2**14)
def _sha256(file: Path, _state: tuple[int, ...]) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
