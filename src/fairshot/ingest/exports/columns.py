"""A table whose columns go by several headings, as a table of text cells under one name each."""

import ast
import json
import re
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from fairshot import tables
from fairshot.ingest.sheets import cells, delimited
from fairshot.ingest.sheets.delimited import column_key

# Name -> its headings, the likeliest first. "a.b" is a column of that name, or else the field b of the objects under a.
Spellings = Mapping[str, str]

_TOP_CHARACTERS = 200_000
_YES_OR_NO = {
    **dict.fromkeys(("true", "1", "yes", "t", "y", "wahr", "vrai", "verdadero"), "1"),
    **dict.fromkeys(("false", "0", "no", "f", "n", "falsch", "faux", "falso"), "0"),
}
_PERIODS = {
    word: str(period)
    for period, words in {
        1: "1 FirstHalf 1H",
        2: "2 SecondHalf 2H",
        3: "3 FirstPeriodOfExtraTime FirstHalfExtra E1 1E",
        4: "4 SecondPeriodOfExtraTime SecondHalfExtra E2 2E",
        tables.SHOOT_OUT: "5 PenaltyShootout P",
        14: "14 PostGame",
        16: "16 PreMatch",
    }.items()
    for word in words.split()
}


def shows(text: str, signs: str) -> bool:
    """Whether the top of a file has a heading or a word that only one format uses."""
    return re.search(signs, text[:_TOP_CHARACTERS], re.IGNORECASE) is not None


def named_table(text: str, spellings: Spellings, required: Collection[str]) -> pd.DataFrame | None:
    """Every name has a column, which is empty if the file lacks it. None unless a header has the `required` ones."""
    keys = {
        name: {column_key(part) for heading in headings.split() for part in (heading, heading.partition(".")[0])}
        for name, headings in spellings.items()
    }
    above = delimited.find_header(text, lambda header: all(keys[name] & header for name in required))
    if above is None:
        return None
    wanted = set().union(*keys.values())
    sheet = delimited.sheet_under(text, above, lambda heading: key if (key := column_key(heading)) in wanted else None)
    sheet = sheet[sheet.count(axis=1) > 1]  # a remark under the table has one cell
    sheet = sheet[~sheet.iloc[:, 0].str.fullmatch(r"(?i)(grand )?totals?:?")]
    table = pd.DataFrame({name: _column(sheet, headings) for name, headings in spellings.items()}, dtype="str")
    table.attrs["headed"] = {name for name in spellings if keys[name] & set(sheet)}
    return table


def has(table: pd.DataFrame, name: str) -> bool:
    """Whether the file has that column, even if it is empty: many tools leave a no blank."""
    return name in table.attrs["headed"]


def _column(sheet: pd.DataFrame, headings: str) -> pd.Series:
    for heading in headings.split():
        parent, _, field = heading.partition(".")
        whole, nested = sheet.get(column_key(heading)), sheet.get(column_key(parent))
        if whole is not None and whole.count() and not whole.str.startswith("{").any():
            return whole
        if field and nested is not None and nested.str.startswith("{").any():
            objects = parsed(nested, dict)
            if (values := objects.map(lambda it, field=field: it.get(field), na_action="ignore")).count():
                return values.map(str, na_action="ignore")
    return pd.Series(index=sheet.index, dtype="str")


def parsed(column: pd.Series, kind: type) -> pd.Series:
    """Cells that hold lists or objects, as JSON or as Python prints them."""
    values = column.astype(object).map({cell: _literal(cell) for cell in column.dropna().unique()})
    cells.refuse(
        column,
        column.notna() & ~values.map(lambda value: isinstance(value, kind)).astype(bool),
        "which is cut short or damaged. Export the file again.",
    )
    return values


def _literal(cell: str) -> Any:
    try:
        return json.loads(cell if '"' in cell else cell.replace("'", '"'))  # many times faster
    except (ValueError, RecursionError):
        try:
            return ast.literal_eval(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError):
            return None


def flags(column: pd.Series) -> pd.Series:
    """1, 0 or missing."""
    return cells.words(cells.ids(column), _YES_OR_NO).astype(float)


def periods(column: pd.Series) -> pd.Series:
    return cells.words(cells.ids(column), _PERIODS).astype(float)


def identifiers(column: pd.Series) -> pd.Series:
    """Numbers as a provider writes them, whatever a spreadsheet made of them. Names are taken without their case."""
    rounded = column.str.fullmatch(r"(?i)\d[.,]?\d{0,5}e\+\d+")
    cells.refuse(column, rounded, "which a spreadsheet has rounded. Upload the file as it was downloaded.")
    if column.dropna().str.fullmatch(r"\d[\d.,' ]*").all():
        return cells.whole_numbers(column).astype("Int64").astype("str")
    return cells.ids(column).str.casefold()


def team_names(table: pd.DataFrame) -> pd.Series:
    """Some scrapers put the name where the id was."""
    return table["team"].fillna(table["team_id"].where(table["team_id"].str.contains(r"[^\W\d]{2}")))
