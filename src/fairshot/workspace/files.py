"""Files that are kept for good, under the hash of their bytes."""

import hashlib
import os
import secrets
from pathlib import Path
from typing import IO


def keep(stream: IO[bytes], folder: Path) -> str:
    """Copies the stream into `folder` and returns its name there. The file appears whole or not at all."""
    draft = folder / f"{secrets.token_hex(8)}.part"
    sha256 = hashlib.sha256()
    try:
        with draft.open("wb") as file:
            while block := stream.read(2**20):
                sha256.update(block)
                file.write(block)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(folder / sha256.hexdigest())
    finally:
        draft.unlink(missing_ok=True)
    return sha256.hexdigest()


def keep_also(kept: Path, folder: Path) -> None:
    """Gives a kept file a second home."""
    try:
        (folder / kept.name).hardlink_to(kept)
    except FileExistsError:
        pass
    except OSError:  # a file system without links
        with kept.open("rb") as stream:
            keep(stream, folder)
