"""Minutes and halves, as people type them."""

import pandas as pd

from fairshot import tables
from fairshot.ingest import cells

_PERIODS = {
    **dict.fromkeys(("1", "1H", "H1", "1st", "first", "1st half", "first half"), "1"),
    **dict.fromkeys(("2", "2H", "H2", "2nd", "second", "2nd half", "second half"), "2"),
    **dict.fromkeys(("3", "ET1", "E1"), "3"),
    **dict.fromkeys(("4", "ET2", "E2"), "4"),
    **{word: str(tables.SHOOT_OUT) for word in ("5", "shoot-out", "penalties", "pens")},
}
_LAST_MINUTE = 150
_LONGEST_HALF = 60


def periods(column: pd.Series) -> pd.Series:
    return cells.words(cells.ids(column), _PERIODS).astype(float)


def minutes(column: pd.Series) -> pd.Series:
    """Of 47, 47', 45+2, 47:10 or 0:47:10. A spreadsheet turns 17:10 into 17:10:00, which every row then ends in."""
    if not column.count():
        return pd.Series(index=column.index, dtype=float)
    text = column.str.replace(r"(?i)['’′ ]|min$", "", regex=True).str.replace(",", ".")
    added = text.str.extract(r"^(\d+(?:\.\d+)?)(?:\+(\d+))?$").astype(float)
    clock = text.str.extract(r"^(\d+):(\d\d)(?::(\d\d))?(?:\.\d+)?$").astype(float)
    with_hours = clock[2].notna() & ((clock[2] > 0).any() | (clock[0].max() <= 2))
    values = (added[0] // 1 + added[1].fillna(0)).fillna(clock[0].mask(with_hours, 60 * clock[0] + clock[1]))
    cells.refuse(
        column, column.notna() & ~(values <= _LAST_MINUTE), "which is not a minute of a match. Correct the row."
    )
    return values


def running_on(minute: pd.Series, period: pd.Series) -> pd.Series:
    """A watch that was started again at half time shows most of the second half before the end of the first."""
    second, first_ends = minute[period == 2].dropna(), minute[period == 1].max()
    restarted = len(second) and second.max() <= _LONGEST_HALF and second.median() < min(first_ends, 40)
    return minute + period.map(tables.KICK_OFF_MINUTE).fillna(0) if restarted else minute
