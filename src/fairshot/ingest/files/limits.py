"""How much one file of each kind may hold. It is counted as the bytes stream by, before anything is built from them."""

import io
import json
import re
from dataclasses import dataclass
from typing import IO

from fairshot.errors import BadFile
from fairshot.ingest.files import unusable

MB = 2**20
MOST_COLUMNS = 1_000
MOST_ROWS_IN_A_ZIP = 3_000_000  # of its tables together, but for those of events
_HEAD_BYTES, _BLOCK_BYTES = 2**16, 8 * MB
_BINARY = (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Kind:
    name: str
    most_bytes: int
    most: int
    of: str  # what `most` counts
    marks: bytes  # each of these bytes begins one
    most_values: int  # or cells, which are counted by their separators


# A match is under 6 MB and 80,000 objects. Wyscout's largest public season is 190 MB and 4 million objects.
JSON = Kind("a JSON file", 100 * MB, 1_500_000, "objects and lists", b"{[", 7_500_000)
WYSCOUT_SEASON = Kind("a JSON file of Wyscout's events", 300 * MB, 7_000_000, "objects and lists", b"{[", 35_000_000)
MARKUP = Kind("an XML or HTML file", 100 * MB, 3_000_000, "tags", b"<", 100 * MB)
# A season has 1.3 million events and 10,000 shots. A whole Excel sheet has 1,048,576 rows, empty ones too.
EVENT_TABLE = Kind("a table of events", 600 * MB, 4_000_000, "rows", b"\n", 400_000_000)
TABLE = Kind("a table", 600 * MB, 1_500_000, "rows", b"\n", 60_000_000)
_SEPARATORS = b",;\t|"


def kind_of(head: bytes) -> Kind:
    text = head.decode(json.detect_encoding(head), errors="replace").lstrip()
    if text.startswith(("[", "{")):
        return WYSCOUT_SEASON if '"matchPeriod"' in text else JSON
    if text.startswith("<"):
        return MARKUP
    return EVENT_TABLE if re.search(r"(?i)possession.?team|play.?pattern|time.?seconds", text) else TABLE


def check(stream: IO[bytes], size: int) -> None:
    """Reads no further than it takes to refuse. Workbooks and Parquet files are checked by what they say they hold."""
    unusable.refuse(block := stream.read(_HEAD_BYTES))
    if block.startswith(_BINARY):
        return
    kind = kind_of(block)
    if size > kind.most_bytes:
        raise BadFile(f"is larger than the limit of {kind.most_bytes // MB} MB for {kind.name}. Split it.")
    is_table = kind in (TABLE, EVENT_TABLE)
    if is_table:
        check_columns(max(line.count(mark) + 1 for line in _unquoted_lines(block) for mark in _SEPARATORS))
    marks = _marks(kind, block)
    separator = max(_SEPARATORS if is_table else b",", key=block.count)
    count = values = 0
    while block and size > kind.most:
        in_block = sum(map(block.count, marks))
        if is_table and not in_block and len(block) >= _BLOCK_BYTES:
            raise BadFile(f"has a row longer than the limit of {_BLOCK_BYTES // MB} MB. Check what is in it.")
        count, values = count + in_block, values + block.count(separator)
        check_count(count, kind)
        check_values(values, kind)
        block = stream.read(_BLOCK_BYTES)


def table_rows(stream: IO[bytes]) -> int:
    """Of delimited text of the kind `TABLE`, as far as its limit. Anything else has none."""
    block, rows = stream.read(_HEAD_BYTES), 0
    marks = b"" if block.startswith(_BINARY) or kind_of(block) != TABLE else _marks(TABLE, block)
    while marks and block and rows <= TABLE.most:
        rows, block = rows + block.count(marks), stream.read(_BLOCK_BYTES)
    return rows


def check_content(content: bytes) -> None:
    check(io.BytesIO(content), len(content))


def check_count(count: int, kind: Kind) -> None:
    if count > kind.most:
        raise BadFile(f"holds more than the limit of {kind.most:,} {kind.of} for {kind.name}. Split it.")


def check_values(count: int, kind: Kind) -> None:
    if count > kind.most_values:
        raise BadFile(f"holds more than the limit of {kind.most_values:,} values for {kind.name}. Split it.")


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise BadFile(f"has more than the limit of {MOST_COLUMNS:,} columns. Remove those that are not needed.")


def _marks(kind: Kind, head: bytes) -> bytes:
    return kind.marks if b"\n" in head or kind.of != "rows" else b"\r"


def _unquoted_lines(head: bytes) -> list[bytes]:
    """Without the empty cells that a spreadsheet can leave at the end of each row."""
    return [line.rstrip(b",;\t|") for line in re.sub(rb'"[^"]*("|$)', b"_", head).splitlines()] or [b""]
