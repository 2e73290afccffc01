"""Numbers with thousands separators, decimal commas and percent signs."""

import pandas as pd

from fairshot.ingest.sheets import cells

_SHAPE = r"[-+]?(\d+|\d{1,3}([.,]\d{3})+)?([.,]\d+)?([eE][-+]?\d+)?"
_EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # 1,234 and 1.234


def bare(column: pd.Series) -> pd.Series:
    """The cells that are numbers, without spaces and signs of unit; the others are missing."""
    text = column.str.replace("−", "-").str.replace(r"[ '’]|%$", "", regex=True)
    return text.where(text.str.fullmatch(_SHAPE) & text.str.contains(r"\d"))


def decimal_marks(numbers: pd.Series) -> set[str]:
    """The decimal marks that these cells prove: 54,3 and 1.234.567 both prove the comma."""
    telling = numbers[numbers.notna() & ~numbers.str.fullmatch(_EITHER)]
    marks = set()
    for mark, other in (".,", ",."):
        grouped = telling.str.count(rf"\{other}") > 1
        last = telling.str.contains(rf"\{mark}\d+(?:[eE].*)?$") & (telling.str.count(rf"\{mark}") == 1)
        if (grouped | last).any():
            marks.add(mark)
    return marks


def to_numbers(column: pd.Series, table_marks: set[str], delimiter: str) -> pd.Series:
    """The column's own cells decide its decimal mark, then the table's, then a comma between cells."""
    numbers = bare(column)
    proven = decimal_marks(numbers)
    marks = proven or table_marks
    if len(marks) != 1:
        if delimiter != "," or proven:
            unsure = numbers.str.fullmatch(_EITHER)
            cells.refuse(column, unsure, "which could be thousands or a decimal. Save it without thousands separators.")
        # Typed by hand, a column can mix 54.3 with 54,3.
        marks, numbers = {"."}, numbers.str.replace(r"^([^.,]*),(\d{1,2}|\d{4,})$", r"\1.\2", regex=True)
    [mark] = marks
    plain = numbers.str.replace("," if mark == "." else ".", "").str.replace(",", ".")
    values = pd.to_numeric(plain, errors="coerce").astype(float)
    return values.where(values.abs() < 1e15)
