"""A table from any sport, as Parquet, Excel or delimited text, whose columns the analyst will name."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from fairshot.errors import BadFile
from fairshot.ingest.files import workbooks
from fairshot.ingest.sheets import delimited
from fairshot.ingest.sheets.totals import numbers

MOST_COLUMNS = 500
_MOSTLY_NUMBERS = 0.9
_SUMMARY = re.compile(r"(grand )?(totals?|sum|average|mean|summe|gesamt):?", re.IGNORECASE)
_SAMPLE_LINES = 200


@dataclass(frozen=True)
class AnyTable:
    """Both frames are indexed by the row numbers that the analyst sees."""

    cells: pd.DataFrame  # as written: text, or numbers where the file has types
    numbers: pd.DataFrame  # the columns that are numbers but for a stray cell or so, which is missing here
    notes: list[str]
    encoding: str | None = None  # unless the file is Unicode
    accented: str = ""  # some of the words that depend on the encoding


def read(content: bytes, encoding: str | None = None) -> AnyTable:
    if content.startswith(b"PAR1"):
        cells = _parquet(content)
        return AnyTable(cells, _numbers(cells, ","), [])
    texts = [it for it in workbooks.decoded(content, encoding) if it.text.strip()]
    if not texts:
        raise BadFile("is empty, or is not a CSV, Excel or Parquet file.")
    largest = max(texts, key=lambda it: len(it.text))
    cells, delimiter, notes = _delimited(largest.text)
    if len(texts) > 1:
        notes.append(f"The workbook has {len(texts)} sheets, and only the largest was read.")
    return AnyTable(cells, _numbers(cells, delimiter), notes, largest.encoding, largest.accented)


def _parquet(content: bytes) -> pd.DataFrame:
    try:
        table = workbooks.opened_parquet(content).read()
    except (pa.ArrowException, OSError) as error:
        raise BadFile(f"is a damaged Parquet file ({error}).") from error
    columns = {}
    for name, column in zip(_headings(table.column_names), table.columns, strict=True):
        if pa.types.is_duration(column.type):
            columns[name] = column.to_pandas() / pd.Timedelta(days=1)
        elif any(test(column.type) for test in (pa.types.is_integer, pa.types.is_boolean)):
            # As text, an id beyond 2^53 keeps its last digits.
            whole = column.cast(pa.int64(), safe=False)
            exact = not len(column.drop_null()) or np.abs(whole.drop_null().to_numpy()).max() < 1e15
            columns[name] = whole.to_pandas().astype(float) if exact else column.cast(pa.string()).to_pandas()
        elif pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
            columns[name] = column.cast(pa.float64()).to_pandas().replace([np.inf, -np.inf], np.nan)
        elif not pa.types.is_nested(column.type) and not pa.types.is_binary(column.type):
            text = column.cast(pa.string()).to_pandas().astype("str").str.strip()
            columns[name] = text.mask(text == "")
    if len(columns) < 2 or not table.num_rows:
        raise BadFile("has no rows, or fewer than two columns.")
    return pd.DataFrame(columns).set_axis(range(1, table.num_rows + 1))


def _delimited(text: str) -> tuple[pd.DataFrame, str, list[str]]:
    if text.lstrip().startswith(("{", "[{", "<")):
        raise BadFile("is JSON or markup, not a table. Save it as CSV, Excel or Parquet.")
    filled = [line[:10_000] for line in itertools.islice(delimited.each_line(text), _SAMPLE_LINES) if line.strip()]
    rows = delimited.each_row(delimited.each_line(text), delimiter := _delimiter(filled))
    top = dict(itertools.islice(rows, _SAMPLE_LINES))
    width = Counter(map(_reach, top.values())).most_common(1)[0][0] if top else 0
    at = next((number for number in list(top)[: delimited.ROWS_ABOVE_HEADER] if _is_header(top[number], width)), None)
    if at is None:
        raise BadFile("has no row of column names over two or more columns. Put one above the data.")
    header = top[at]
    names, blocks, notes = _headings(header), [], []
    body: dict[int, list[str]] = {}
    for number, row in itertools.chain(top.items(), rows):
        if number > at and row != header:
            if len(body) >= delimited.BLOCK_ROWS and not _is_footer(row, width):  # so the last block holds every footer
                blocks.append(delimited.as_table(body, names))
                body = {}
            body[number] = row
    while body and _is_footer(body[last := next(reversed(body))], width):
        notes.append(f"Row {last} is a total or a footnote, and was left out.")
        del body[last]
    if not body:
        raise BadFile("has no rows under its column names.")
    if len(body[max(body)]) < _reach(header) and not text.endswith(("\n", "\r")):
        raise BadFile(f"row {max(body)} has fewer cells than there are headings. The file is cut short.")
    cells = pd.concat([*blocks, delimited.as_table(body, names)])
    unused = [
        name for name, heading in zip(names, header, strict=True) if not heading.strip() and not cells[name].count()
    ]
    return cells.drop(columns=unused), delimiter, notes


def _delimiter(lines: list[str]) -> str:
    """From the first line that looks like a header: decimal commas make the rows under it ambiguous."""
    widths = [len(delimited.rough_cells(line)) for line in lines]
    named = (line for line, width in zip(lines, widths, strict=True) if width >= max(2, np.median(widths) / 2))
    return delimited.delimiter_of(next(named, "") + "".join(lines[-10:]))


def _reach(row: list[str]) -> int:
    return max((place for place, cell in enumerate(row, start=1) if cell.strip()), default=0)


def _is_header(row: list[str], width: int) -> bool:
    """A title fills a cell or two. The first heading may be blank, as over the row numbers that pandas and R write."""
    filled = [cell for cell in row if cell.strip()]
    numeric = numbers.bare(pd.Series(filled, dtype="str")).count()
    return len(filled) >= 2 and len(filled) + (not row[0].strip()) >= 0.75 * width and numeric < len(filled) / 3


def _is_footer(row: list[str], width: int) -> bool:
    filled = [cell.strip() for cell in row if cell.strip()]
    return bool(_SUMMARY.fullmatch(filled[0])) or (len(filled) == 1 and width > 2)


def _headings(header: list[str]) -> list[str]:
    if len(header) > MOST_COLUMNS:
        raise BadFile(f"has {len(header):,} columns, and the limit is {MOST_COLUMNS}.")
    names = [" ".join(cell.split()) or f"Unnamed {place}" for place, cell in enumerate(header, start=1)]
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise BadFile(f"has two columns called {twice[0]}. Rename or remove one.")
    return names


def _with_plain_signs(column: pd.Series) -> pd.Series:
    """Accounts write a negative as (1.5) or 1.5-, and East Asian keyboards have digits of their own."""
    return column.str.normalize("NFKC").str.replace(r"^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$", r"-\1\2", regex=True)


def _numbers(cells: pd.DataFrame, delimiter: str) -> pd.DataFrame:
    texts = cells.select_dtypes(exclude="number")
    texts = pd.DataFrame({name: _with_plain_signs(column) for name, column in texts.items()}, cells.index)
    bare = {name: numbers.bare(column) for name, column in texts.items()}
    numeric = [name for name in texts if 0 < _MOSTLY_NUMBERS * texts[name].count() <= bare[name].count()]
    marks = set().union(*(numbers.decimal_marks(bare[name].drop_duplicates()) for name in numeric))
    read = {name: numbers.to_numbers(texts[name], marks, delimiter) for name in numeric}
    return cells.select_dtypes("number").join(pd.DataFrame(read, cells.index))
