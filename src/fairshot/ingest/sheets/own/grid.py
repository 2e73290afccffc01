"""Finding the table in a sheet whose headings are not known beforehand."""

import re

import pandas as pd

from fairshot.ingest.sheets import delimited
from fairshot.ingest.sheets.own import mapping

MOST_COLUMNS = 500
_NUMBER = re.compile(r"[-−+]?\d*[.,]?\d+")


def header_row(text: str) -> int | None:
    """The first line that names an x and a y, or else the last line of words above the first with two numbers."""
    lines = [[cell.strip(' "\n') for cell in delimited.rough_cells(line)] for line in delimited.top_lines(text)]
    last_of_words = None
    for above, row in enumerate(lines):
        if len(row) <= MOST_COLUMNS and {"x", "y"} <= mapping.proposed_columns(row).keys():
            return above
    for above, row in enumerate(lines):
        if sum(bool(_NUMBER.fullmatch(cell)) for cell in row) >= 2:
            if last_of_words is not None:
                return last_of_words
        elif 2 <= sum(map(bool, row)) <= MOST_COLUMNS:
            last_of_words = above
    return None


def headings(text: str, above: int) -> list[str]:
    return list(filter(None, map(_tidy, delimited.header_and_body(delimited.top_lines(text)[: above + 1], above)[0])))


def cells_under(text: str, above: int) -> pd.DataFrame:
    """Every column that has a heading, as text, without the apostrophe that keeps a name from being a formula."""
    sheet = delimited.sheet_under(text, above, lambda heading: _tidy(heading) or None)
    return sheet.apply(lambda column: column.str.replace(r"^'([=+\-@])", r"\1", regex=True))


def _tidy(heading: str) -> str:
    return " ".join(heading.split())
