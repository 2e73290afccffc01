"""Tables as CSV in which nobody's name turns into a formula."""

import pandas as pd


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run gets an apostrophe in front. Numbers are left as they are."""
    safe = table.copy()
    for column in table.select_dtypes(include=["str", "object", "category"]):
        safe[column] = _as_text(table[column])
    for column in table.select_dtypes(include="floating"):
        safe[column] = table[column] + 0.0  # or a negative zero is written as -0
    header = list(_as_text(table.columns.to_series()))
    return str(safe.to_csv(index=False, header=header, lineterminator="\n", float_format="%.10g"))


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("str").str.replace(r"^(\s*[=+\-@]|[\t\r])", r"'\1", regex=True)
