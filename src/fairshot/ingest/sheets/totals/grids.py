"""A CSV or HTML file as grids of text cells under one heading each."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from fairshot.errors import BadFile
from fairshot.ingest.sheets import delimited
from fairshot.ingest.sheets.totals import headings

MOST_COLUMNS, MOST_ROWS = 500, 100_000
_ROWS_WITHOUT_HEADER = 5
_NUMBER = re.compile(r"[-+−]?\d[\d.,' ]*%?")


@dataclass(frozen=True)
class Grid:
    cells: pd.DataFrame  # by row number and heading
    delimiter: str


def grids(text: str) -> Iterator[Grid]:
    """FBref's "Excel" download is HTML, and a saved page can hold several tables."""
    if text.lstrip().startswith("<"):
        candidates = [(rows, ",") for rows in html_tables(text)]
    else:
        lines = delimited.lines_of(text)
        top = [line[:10_000] for line in lines[: delimited.ROWS_ABOVE_HEADER] if line.strip()]
        header = next((line for line in top if _is_header(delimited.rough_cells(line))), None)
        if header is None and not _numbers_mostly(delimited.rough_cells("".join(top[-1:]))):
            return
        delimiter = delimited.delimiter_of(header or "".join(top[-_ROWS_WITHOUT_HEADER:]))
        candidates = [(dict(itertools.islice(delimited.each_row(lines, delimiter), MOST_ROWS + 1)), delimiter)]
    for rows, delimiter in candidates:
        if (cells := _under_headings(rows)) is not None:
            yield Grid(cells, delimiter)


def html_tables(text: str) -> Iterator[dict[int, list[str]]]:
    import lxml.html

    page = lxml.html.etree.fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    for table in () if page is None else page.iter("table"):
        yield {
            number: [
                " ".join(cell.text_content().split())
                for cell in row.xpath("th|td")[:MOST_COLUMNS]
                for _ in range(_span(cell.get("colspan", "")))
            ]
            for number, row in enumerate(table.iter("tr"), start=1)
        }


def _span(colspan: str) -> int:
    return int(colspan) if re.fullmatch(r"[1-9][0-9]?", colspan) else 1


def _is_header(row: list[str]) -> bool:
    """A title can say "Team" too, but a header goes on to name several columns."""
    keys = [headings.key_of(cell) for cell in row if cell.strip()]
    named = any(key in headings.NAME_KEYS for key in keys) or {"date", "opponent"} <= set(keys)
    return named and len(keys) >= 3 and not _numbers_mostly(row)


def _repeats(header: list[str], row: list[str]) -> bool:
    alike = sum(
        delimited.column_key(cell) == delimited.column_key(heading) for cell, heading in zip(row, header, strict=False)
    )
    return alike > len(header) / 2


def _numbers_mostly(row: list[str]) -> bool:
    return len(row) > 3 and sum(bool(_NUMBER.fullmatch(cell.strip(' "\n'))) for cell in row) > len(row) / 2


def _under_headings(rows: dict[int, list[str]]) -> pd.DataFrame | None:
    numbers = list(rows)
    at = next((place for place, n in enumerate(numbers[: delimited.ROWS_ABOVE_HEADER]) if _is_header(rows[n])), None)
    if at is None:
        body = {number: row for number, row in rows.items() if _numbers_mostly(row)}
        if len(body) < max(_ROWS_WITHOUT_HEADER, len(rows)):
            return None
        names = [f"Column {place}" for place in range(1, len(next(iter(body.values()))) + 1)]
    else:
        header = rows[numbers[at]]
        if any(map(headings.of_events, header)):
            return None
        above = rows[numbers[at - 1]] if at else []
        over = [rows[n] for n in numbers[max(at - 2, 0) : at]]
        names = _headings(*(_with_index_row(over, header) or (above, header)))
    if len(names) > MOST_COLUMNS or len(rows) > MOST_ROWS:
        raise BadFile(f"is beyond the limit of {MOST_ROWS:,} rows and {MOST_COLUMNS} columns for a table of totals.")
    if at is not None:
        body = {n: rows[n] for n in numbers[at + 1 :] if rows[n] != above and not _repeats(header, rows[n])}
    return delimited.as_table(body, names)


def _with_index_row(over: list[list[str]], header: list[str]) -> tuple[list[str], list[str]] | None:
    """The groups and the headings, where pandas has put the names of its index in a row of their own under both."""
    named = sum(bool(_named(cell)) for cell in header)
    over = [list(map(_named, row)) for row in over if len(row) == len(header) and not any(map(_named, row[:named]))]
    if not over or any(map(_named, header[named:])):
        return None
    groups, lowest = over[0], over[-1]
    return groups, [*header[:named], *(own or group for own, group in zip(lowest[named:], groups[named:], strict=True))]


def _named(cell: str) -> str:
    return "" if delimited.column_key(cell).startswith("unnamed") else cell.strip()


def _headings(above: list[str], header: list[str]) -> list[str]:
    """ "Sh" under "Blocks" becomes "Sh (Blocks)". A merged cell names its group once, so it is carried along."""
    header = [re.sub(r"[▲▼△▽↑↓]", "", cell).strip() for cell in header]
    groups = list(map(_named, above))
    if not any(groups[1:]) or len(groups) != len(header):  # a title
        groups = [""] * len(header)
    repeated = Counter(map(delimited.column_key, header))
    names: list[str] = []
    carried = ""
    for place, (group, heading) in enumerate(zip(groups, header, strict=True), start=1):
        carried = group or carried
        group = carried if repeated[delimited.column_key(heading)] > 1 else group
        qualified = (
            group and delimited.column_key(group) != delimited.column_key(heading) and not headings.key_of(heading)
        )
        name = f"{heading} ({group})" if heading and qualified else heading or f"Column {place}"
        names.append(f"{name}, column {place}" if name in names else name)
    return names
