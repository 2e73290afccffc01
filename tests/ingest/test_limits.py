"""Input past a limit is refused by that limit's name, without being built or even read to its end."""

import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fairshot.errors import BadFile
from fairshot.ingest.files import limits
from fairshot.ingest.sheets import any_table
from tests.inputs import Match, zipped

WIDE = ",".join(f"c{n}" for n in range(20_000)).encode() + b"\n" + b"1," * 19_999 + b"1\n"


class Endless(io.RawIOBase):
    def __init__(self, head, body):
        self.head, self.body, self.given = head, body, 0

    def read(self, size):
        block, self.head = self.head + self.body * (size // len(self.body)), b""
        self.given += len(block)
        return block


@pytest.mark.parametrize(
    ("head", "body", "megabytes", "limit"),
    [
        (b"[", b"{},", 590, "100 MB for a JSON file"),
        (b"[", b"{},", 90, "1,500,000 objects and lists"),
        (b"[", b'"a",', 90, "7,500,000 values"),
        (b'[{"matchPeriod": 1},', b"[],", 290, "7,000,000 objects and lists"),
        (b"<Games>", b"<a/>", 90, "3,000,000 tags"),
        (b"x,y\n", b"90,34\n", 590, "1,500,000 rows for a table"),
        (b"x,y\r", b"90,34\r", 590, "1,500,000 rows for a table"),
        (b"x,y\n", b"1," * 400 + b"1\n", 590, "60,000,000 values for a table"),
        (b"game_id,time_seconds\n", b"1,2\n", 590, "4,000,000 rows for a table of events"),
    ],
)
def test_reading_stops_at_the_limit(head, body, megabytes, limit):
    with pytest.raises(BadFile, match=limit):
        limits.check(stream := Endless(head, body), megabytes * limits.MB)
    assert stream.given < megabytes * limits.MB / 4 + 30 * limits.MB


def parquet(**columns):
    pq.write_table(pa.table(columns), content := io.BytesIO(), store_schema=False)
    return content.getvalue()


def one_text_in_every_row():
    return parquet(who=pa.DictionaryArray.from_arrays([0] * 10**5, ["a" * 10**4]), made=pa.repeat(1, 10**5))


def padded(content, copies):
    """With a picture, so that the zip as a whole packs like real data."""
    return zipped({str(n): content for n in range(copies)} | {"crest.png": random.Random(0).randbytes(limits.MB)})


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: WIDE, "1,000 columns"),
        (lambda: zipped({"wide.csv": WIDE}), "1,000 columns"),
        (lambda: zipped({f"{n}.json": b"[" + b"{}," * 10**6 + b"{}]" for n in range(20)}), "100 times its own size"),
        (lambda: zipped({"shots.csv": b"x,y\n" + b"90,34\n" * 2 * 10**6}), "1,500,000 rows"),
        (lambda: parquet(x=pa.repeat(90, 2 * 10**6), y=pa.repeat(34, 2 * 10**6)), "1,500,000 rows"),
        (lambda: padded(b"[" + b"{}," * 10**6 + b"{}]", 20), "100 times its own size"),
        (lambda: padded(b"x,y\n" + b"90,34\n" * 10**6, 4), "3,000,000 rows in the tables of one zip"),
        (lambda: padded(parquet(x=pa.repeat(90, 10**6), y=pa.repeat(34, 10**6)), 4), "3,000,000 rows in the tables"),
        (one_text_in_every_row, "600 MB"),
    ],
    ids=range(9),
)
def test_an_upload_past_a_limit_is_refused_and_the_others_are_read(add, make, limit):
    report = add({"too much": make(), "1001.json": Match().shot().bytes()})
    assert report.new_matches == 1 and limit in report.problems[0]


def test_any_sport_has_the_same_limits():
    for content in (b"who,made\n" + b"a,1\n" * 2 * 10**6, parquet(who=pa.repeat(1, 2 * 10**6))):
        with pytest.raises(BadFile, match="1,500,000 rows"):
            any_table.read(content)
    with pytest.raises(BadFile, match="600 MB"):
        any_table.read(one_text_in_every_row())


def test_an_endless_row_is_refused_wherever_it_stands():
    with pytest.raises(BadFile, match="a row longer than the limit of 8 MB"):
        limits.check_content(b"x,y\n" + b"90,34\n" * 20_000 + b"1," * 9 * limits.MB)


def test_empty_cells_and_quoted_separators_are_no_columns():
    frame = '"' + "{'x': 1}, " * 5_000 + '"'
    limits.check_content(f"x,y,frame{',' * 16_000}\n90,34,{frame}\n90,34,{frame}\n".encode())
    with pytest.raises(BadFile):
        limits.check_content(b"x," * 1_001 + b"y")
