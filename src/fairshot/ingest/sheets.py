"""Delimited text to a table of text cells, indexed by the row numbers that the analyst sees."""

import csv
import io
import re
from collections.abc import Collection

import charset_normalizer
import pandas as pd

from fairshot.errors import BadFile

_ROWS_ABOVE_HEADER = 50
_BLANKS = ["", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "-"]


def decode(content: bytes) -> str:
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return str(text or "")


def column_key(heading: str) -> str:
    """ "Shot Type", "shot_type" and "shotType" are one column."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def find_sheet(text: str, columns: Collection[str], at_least: int) -> pd.DataFrame | None:
    """The cells under the first row that names `at_least` of `columns`, or None if no row does.

    Only those columns are returned, under the spelling given. Blank cells are missing; empty rows and repeats
    of the header are dropped.
    """
    import clevercsv  # slow to import, and most files are JSON

    wanted = {column_key(column): column for column in columns}
    lines = list(io.StringIO(text, newline=None))
    for above, line in enumerate(lines[:_ROWS_ABOVE_HEADER]):
        if len(wanted.keys() & map(column_key, re.split(r"[,;\t|]", line[:10_000]))) >= at_least:
            dialect = clevercsv.Detector().detect(line, delimiters=list(",;\t|"))
            return _cells(lines[above:], above, (dialect and dialect.delimiter) or ",", wanted)
    return None


def require(sheet: pd.DataFrame, columns: Collection[str], kind: str) -> None:
    if missing := [column for column in columns if column not in sheet]:
        raise BadFile(f"looks like {kind}, but has no column {', '.join(missing)}. Export it with all its columns.")
    if sheet.empty:
        raise BadFile(f"is {kind} with no rows under its header.")


def _cells(lines: list[str], above: int, delimiter: str, wanted: dict[str, str]) -> pd.DataFrame:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = {}
    try:
        header = next(reader)
        for row in reader:
            if row == header or not "".join(row).strip():
                continue
            number = above + reader.line_num
            if len(row) < len(header) and not lines[reader.line_num - 1].endswith("\n"):
                raise BadFile(f"row {number} stops after {len(row)} of {len(header)} cells. The file is cut short.")
            if "".join(row[len(header) :]).strip():
                raise BadFile(
                    f"row {number} has {len(row)} cells under {len(header)} headings. "
                    f"Put quotes around values that contain {delimiter!r}."
                )
            rows[number] = (row + [""] * len(header))[: len(header)]
    except csv.Error as error:
        raise BadFile(f"row {above + reader.line_num} cannot be split into cells ({error}).") from error
    names = pd.Index([wanted.get(column_key(heading)) for heading in header])
    if (twice := names.dropna()[names.dropna().duplicated()]).size:
        raise BadFile(f"has two columns called {twice[0]}. Remove one.")
    cells = pd.DataFrame(list(rows.values()), index=list(rows), columns=names, dtype="str").loc[:, names.notna()]
    for column in cells:
        tidy = cells[column].str.replace("[\\s\u00a0\u202f]+", " ", regex=True).str.strip()
        cells[column] = tidy.mask(tidy.isin(_BLANKS))
    return cells
