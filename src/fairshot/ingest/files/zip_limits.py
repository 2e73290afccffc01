"""What the files of a zip may hold together. Each can be within its own limits, and all of them take hours."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from fairshot.errors import BadFile
from fairshot.ingest.files import archives, limits, workbooks
from fairshot.ingest.files.archives import Member, Packed


def check(file: Path, members: Sequence[Member]) -> None:
    """Files that pack like real data do not make up for those that do not."""
    wanted = [it for it in members if it.entries and not archives.is_stray(it.path)]
    rows = unpacked = stored = 0
    with archives.Opener() as opener:
        for member in (it for it in wanted if len(wanted) > 1 and not it.path.casefold().endswith(".zip")):
            packed = opener.packed(file, member)
            if packed.entry and member.size > archives.MAX_PACKING * packed.entry.compress_size:
                unpacked, stored = unpacked + member.size, stored + packed.entry.compress_size
                archives.check_packing(unpacked, stored)
            if (rows := rows + _table_rows(packed)) > limits.MOST_ROWS_IN_A_ZIP:
                raise BadFile(
                    f"holds more than the limit of {limits.MOST_ROWS_IN_A_ZIP:,} rows in the tables of one zip. "
                    "Split it."
                )


def _table_rows(packed: Packed) -> int:
    """A file that is bad by itself is reported when it is read, and the others are kept."""
    with contextlib.suppress(BadFile, pa.ArrowException, OSError, *archives.ZIP_FAULTS), packed.opened() as (stream, _):
        binary = workbooks.is_binary(stream.read(4))
        stream.seek(0)
        rows = workbooks.table_rows(stream.read()) if binary else limits.table_rows(stream)
        return rows if rows <= limits.TABLE.most else 0
    return 0
