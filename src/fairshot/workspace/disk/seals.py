"""JSON objects that carry their own checksum, as their first member."""

import zlib
from pathlib import Path

from fairshot.workspace.disk import files


def sealed(content: bytes) -> bytes:
    return b'{"crc32":"%08x",%b' % (zlib.crc32(content), content.removeprefix(b"{"))


def unsealed(stored: bytes) -> bytes | None:
    """None if it is not as it was sealed."""
    content = b"{" + stored.partition(b",")[2]
    return content if sealed(content) == stored else None


def write(file: Path, content: bytes) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    files.write(file, sealed(content))
    return file
