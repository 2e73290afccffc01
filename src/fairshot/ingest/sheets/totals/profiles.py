"""What a table of players says about the people themselves. A cell that makes no sense is missing."""

import re

import pandas as pd

from fairshot.errors import BadFile
from fairshot.ingest.sheets import cells
from fairshot.ingest.sheets.delimited import column_key

_HEADINGS = {
    "age": r"age",
    "born": r"born|dateofbirth|birth(date|day|year)|dob|yearofbirth",
    "position": r"pos|(primary)?position",
    "foot": r"(preferred)?foot",
    "height_cm": r"height(cm|m)?",
    "contract_until": r"contract(expires|expiry|until|end)?",
    "market_value": r"marketvalue(eur|ineur)?",
    "person": r"(player)?url|(wyscout|fbref|player)id",
}
_FEET = {"left": "left", "right": "right", "both": "both", "l": "left", "r": "right"}
_SCALES = {"k": 1e3, "m": 1e6}


def of_players(table: pd.DataFrame) -> pd.DataFrame:
    """The columns of `profiles` that the headings supply, by row."""
    nothing = pd.Series(index=table.index, dtype="str")
    given = {
        name: next((table[heading] for heading in table if re.fullmatch(pattern, column_key(heading))), nothing)
        for name, pattern in _HEADINGS.items()
    }
    year = _leading(
        given["born"]
        .where(given["born"].str.fullmatch(r"\d[., ]?\d{3}([.,]0+)?"))
        .str.replace(r"^(\d)\D", r"\1", regex=True)
    )
    born, age, height = (
        _days(given["born"].mask(year.notna())),
        _leading(given["age"]) // 1,
        _leading(given["height_cm"]),
    )
    height = height.mask(height < 3, (100 * height).round())
    return pd.DataFrame(
        {
            "age": age.where(age.between(5, 90)),  # FBref writes years and days, as 25-123
            "born": born,
            "birth_year": born.dt.year.astype(float).fillna(year),
            "position": given["position"],
            "foot": cells.known_words(given["foot"], _FEET),
            "height_cm": height.where(height.between(100, 230)),  # Wyscout writes 0 for one that it does not know
            "contract_until": _days(given["contract_until"]),
            "market_value": _money(given["market_value"]),
            "person": given["person"].str.replace(r".*/players/(\w+)/.*", r"\1", regex=True),
        }
    )


def _leading(column: pd.Series) -> pd.Series:
    return column.str.extract(r"^(\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?)", expand=False).str.replace(",", ".").astype(float)


def _days(column: pd.Series) -> pd.Series:
    """Dates that leave day and month in doubt are not worth refusing the numbers for."""
    whole = column.str.replace(r" ?\(\d+\)$", "", regex=True).where(column.str.contains(r"\d\D+\d|^\d{5}$"))
    try:
        return cells.days(whole)
    except BadFile:
        return cells.days(whole.where(pd.Series(False, whole.index)))


def _money(column: pd.Series) -> pd.Series:
    """150000, 150,000 or €1.5m, in the file's own currency. Wyscout writes 0 for no valuation."""
    bare = column.str.replace(r"[€£$ ']", "", regex=True).str.lower()
    scale = bare.str.extract(r"^\d+(?:[.,]\d+)?([km])$", expand=False).map(_SCALES).astype(float)
    whole = bare.where(bare.str.fullmatch(r"(\d+|\d{1,3}([.,]\d{3})+)([.,]\d\d?)?"))
    value = (_leading(bare) * scale).fillna(_leading(whole.str.replace(r"[.,](\d{3})", r"\1", regex=True)))
    value = value.fillna(_leading(bare).where(bare.str.fullmatch(r"\d([.,]\d+)?e\+?\d\d?")))
    return value.where(value > 0)
