"""Delimited text to a table of text cells, indexed by the row numbers that the analyst sees."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from fairshot.errors import BadFile

ROWS_ABOVE_HEADER = 50
_SEPARATORS = ",;\t|"
BLANKS = {"", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "-", "–", "—"}
BLOCK_ROWS = 5_000  # as Python strings, a season of events would take ten times the size of its file


def column_key(heading: str) -> str:
    """ "Shot Type", "shot_type" and "shotType" are one column."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def find_sheet(text: str, columns: Collection[str], at_least: int) -> pd.DataFrame | None:
    """The cells under the first row that names `at_least` of `columns`, or None if no row does.

    Only those columns are returned, under the spelling given.
    """
    wanted = {column_key(column): column for column in columns}
    above = find_header(text, lambda keys: len(wanted.keys() & keys) >= at_least)
    return None if above is None else sheet_under(text, above, lambda heading: wanted.get(column_key(heading)))


def find_header(text: str, fits: Callable[[set[str]], bool]) -> int | None:
    """How many lines stand above the first whose `column_key`s fit."""
    return next(
        (above for above, line in enumerate(top_lines(text)) if fits(set(map(column_key, rough_cells(line))))), None
    )


def sheet_under(text: str, above: int, name_for: Callable[[str], str | None]) -> pd.DataFrame:
    """The columns whose heading is given a name. Blank cells are missing; empty rows and repeats of the header go."""
    lines = itertools.islice(each_line(text), above, None)
    first = next(lines)
    rows = each_row(itertools.chain(["\n"] * above, [first], lines), delimiter_of(first))
    _, header = next(rows)
    names = pd.Index(list(map(name_for, header)), dtype=object)
    if (twice := names.dropna()[names.dropna().duplicated()]).size:
        raise BadFile(f"has two columns called {twice[0]}. Remove one.")
    body = ((number, row) for number, row in rows if row != header)
    blocks, last = [], (0, header)
    while block := list(itertools.islice(body, BLOCK_ROWS)):
        blocks.append(as_table(dict(block), list(names)))
        last = block[-1]
    if len(last[1]) < len(header) and not text.endswith(("\n", "\r")):
        raise BadFile(f"row {last[0]} has fewer cells than there are headings. The file is cut short.")
    return pd.concat(blocks) if blocks else as_table({}, list(names))


def require(sheet: pd.DataFrame, columns: Collection[str], kind: str) -> None:
    if missing := [column for column in columns if column not in sheet]:
        raise BadFile(f"looks like {kind}, but has no column {', '.join(missing)}. Export it with all its columns.")
    if sheet.empty:
        raise BadFile(f"is {kind} with no rows under its header.")


def lines_of(text: str) -> list[str]:
    return list(io.StringIO(text.replace("\0", ""), newline=None))


def top_lines(text: str) -> list[str]:
    """Where a header can be."""
    return [line[:10_000] for line in lines_of(text[:500_000])[:ROWS_ABOVE_HEADER]]


def rough_cells(line: str) -> list[str]:
    """Split at every separator, to recognise a header before the file's own is known."""
    return re.split(f"[{_SEPARATORS}]", line)


def header_and_body(lines: list[str], above: int) -> tuple[list[str], dict[int, list[str]]]:
    """The header that has `above` lines over it, and the rows under it by their number, without repeats of it."""
    rows = rows_of(["\n"] * above + lines[above:], delimiter_of(lines[above]))
    header = rows.pop(min(rows))
    return header, {number: row for number, row in rows.items() if row != header}


def delimiter_of(sample: str) -> str:
    import clevercsv  # slow to import, and most files are JSON

    dialect = clevercsv.Detector().detect(sample, delimiters=list(_SEPARATORS))
    return (dialect and dialect.delimiter) or ","


def rows_of(lines: list[str], delimiter: str) -> dict[int, list[str]]:
    """The rows that are not empty, by their number."""
    return dict(each_row(lines, delimiter))


def as_table(rows: dict[int, list[str]], names: Sequence[str | None]) -> pd.DataFrame:
    """The columns that have a name, with spaces tidied and blank cells missing."""
    width = len(names)
    for number, row in rows.items():
        if "".join(row[width:]).strip():
            raise BadFile(
                f"row {number} has {len(row)} cells under {width} headings. "
                "Put quotes around values that contain the separator."
            )
    columns: Iterator[tuple[Any, ...]] = itertools.zip_longest(names, *rows.values(), fillvalue="")
    named = {column[0]: tidied(column[1:]) for column in itertools.islice(columns, width) if column[0] is not None}
    return pd.DataFrame(named, index=list(rows), dtype="str")


def tidied(cells: Sequence[str]) -> pd.api.extensions.ExtensionArray:
    tidy = {cell: None if (plain := " ".join(cell.split())) in BLANKS else plain for cell in set(cells)}
    return pd.array(pa.array(map(tidy.get, cells), pa.large_string(), size=len(cells)), dtype="str")


def each_line(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + 2**20) + 1 or len(text)
        yield from lines_of(text[start:end])
        start = end


def each_row(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, row) for row in reader if "".join(row).strip())
    except csv.Error as error:
        raise BadFile(f"row {reader.line_num} cannot be split into cells ({error}).") from error
