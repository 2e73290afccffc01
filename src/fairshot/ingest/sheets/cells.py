"""Text cells to numbers, dates and vocabulary. Each error names the row, the column and the value."""

import re
from collections.abc import Mapping
from typing import Literal

import pandas as pd

from fairshot.errors import BadFile
from fairshot.ingest.sheets.delimited import column_key

# A weekday or a kick-off time can stand in front.
_DAY_MONTH = r"(?:^|[ ,(])(\d{1,2})(?: ?[-/.] ?| )(\d{1,2})(?: ?[-/.] ?| )(\d{4}|\d\d)(?![\d:])"
_FLAG = r"^[a-z]{2,3} (?=[^\Wa-z])"


def refuse(cells: pd.Series, wrong: pd.Series, why: str) -> None:
    """Stop at the first cell marked `wrong`."""
    if wrong.any():
        row = wrong.idxmax()
        value = "empty" if pd.isna(cells[row]) else repr(cells[row][:60])
        raise BadFile(f"row {row}: {cells.name} is {value}, {why}")


def filled(cells: pd.Series) -> pd.Series:
    refuse(cells, cells.isna(), "and every row needs one. Fill it in, or remove the row.")
    return cells


def shares(cells: pd.Series) -> pd.Series:
    """Numbers from 0 to 1, written with a point, with a comma or as percentages."""
    if not cells.count():
        return pd.Series(index=cells.index, dtype=float)
    values = _decimals(cells.str.removesuffix("%").str.strip())
    values = values.mask(cells.str.endswith("%"), values / 100)
    refuse(cells, cells.notna() & values.isna(), "which is not a number. Correct the row.")
    refuse(cells, (values < 0) | (values > 1), "but it must lie between 0 and 1. Correct the row.")
    return values


def decimals(cells: pd.Series) -> pd.Series:
    """Numbers with a decimal point or comma. Thousands separators are known for such by the decimals after them."""
    values = _decimals(cells.str.replace("−", "-").str.replace(r"^(\d{1,3})[., ](\d{3}[.,]\d+)$", r"\1\2", regex=True))
    refuse(cells, cells.notna() & ~(values.abs() < 1e15), "which is not a number. Correct the row.")
    return values


def ids(cells: pd.Series) -> pd.Series:
    """Ids of any kind, without the decimals that spreadsheets give to whole numbers."""
    return cells.str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)


def whole_numbers(cells: pd.Series, most: float = 1e15) -> pd.Series:
    """Counts and ids: 9197, 9197.0, 9,197 and 9.197 are all the same."""
    values = _decimals(cells)
    if (cells.notna() & (values % 1 != 0)).any():
        values = _decimals(cells.str.replace(r"[.,' ](\d{3})\b", r"\1", regex=True))
    refuse(cells, cells.notna() & (values % 1 != 0), "which is not a whole number. Correct the row.")
    refuse(cells, (values < 0) | (values > most), f"but it must lie between 0 and {most:,.0f}. Correct the row.")
    return values


def words(cells: pd.Series, meanings: Mapping[str, str]) -> pd.Series:
    """Each cell's meaning, whatever its letter case and spacing."""
    values = known_words(cells, meanings)
    refuse(cells, cells.notna() & values.isna(), f"which is none of {', '.join(meanings)}. Correct the row.")
    return values


def known_words(cells: pd.Series, meanings: Mapping[str, str]) -> pd.Series:
    """As `words`, but a word without a meaning is missing."""
    by_key = {column_key(word): meaning for word, meaning in meanings.items()}
    return cells.map({cell: by_key.get(column_key(cell)) for cell in cells.dropna().unique()}).astype("str")


def without_flags(names: pd.Series) -> pd.Series:
    """FBref writes "ar Argentina". A code in front of every name is a flag; in front of a few, part of the name."""
    flagged = names.dropna().str.contains(_FLAG)
    return names.str.replace(_FLAG, "", regex=True) if flagged.mean() > 0.8 else names


def order_unclear(cells: pd.Series) -> pd.Series:
    """The dates whose day and month could be swapped, unless other dates of the column settle it."""
    parts = cells.str.extract(_DAY_MONTH).astype(float)
    return parts[0].notna() & (parts[0] != parts[1]) & ((parts[0] > 12).any() == (parts[1] > 12).any())


def date_order(cells: pd.Series) -> Literal["day-first", "month-first"] | None:
    """None unless the dates show it."""
    first, second = ((part > 12).any() for _, part in cells.str.extract(_DAY_MONTH)[[0, 1]].astype(float).items())
    return None if first == second else "day-first" if first else "month-first"


def days(cells: pd.Series, day_first: bool | None = None) -> pd.Series:
    """Dates without their times. Day and month are told apart by the whole column or by `day_first`, never guessed."""
    if not cells.count():
        return pd.Series(index=cells.index, dtype="datetime64[ms]")
    parts = cells.drop_duplicates().str.extract(_DAY_MONTH).astype(float)
    beyond_months = (parts > 12).any()
    if day_first is None or beyond_months[0] or beyond_months[1]:
        why = "and the file does not show whether day or month comes first. Write dates as 2024-12-31."
        refuse(cells, order_unclear(cells.drop_duplicates()), why)
        day_first = bool(beyond_months[0])
    parsed = {cell: _day(cell, day_first) for cell in cells.dropna().unique()}
    values = pd.to_datetime(cells.map(parsed))
    refuse(cells, cells.notna() & values.isna(), "which is not a date. Write dates as 2024-12-31.")
    return values.astype("datetime64[ms]")


def _day(cell: str, day_first: bool) -> pd.Timestamp | None:
    if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", cell):  # a spreadsheet's day number
        return pd.Timestamp("1899-12-30") + pd.Timedelta(days=int(cell[:5]))
    if len(re.findall(r"\d+", cell)) < 2 and not re.fullmatch(r"\d{8}", cell):  # a year or a month is no day
        return None
    when = pd.to_datetime(cell, format="mixed", dayfirst=day_first and not cell[:4].isdecimal(), errors="coerce")
    return pd.Timestamp(when.date()) if pd.notna(when) and 1850 < when.year < 2200 else None


def _decimals(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells.str.replace(",", "."), errors="coerce").astype(float)
