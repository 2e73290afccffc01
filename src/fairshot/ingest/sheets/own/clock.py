"""Minutes and halves, as people type them."""

import pandas as pd

from fairshot import tables
from fairshot.ingest.sheets import cells

_PERIODS = {
    **dict.fromkeys(("1", "1H", "H1", "1st", "first", "1st half", "first half"), "1"),
    **dict.fromkeys(("2", "2H", "H2", "2nd", "second", "2nd half", "second half"), "2"),
    **dict.fromkeys(("3", "ET1", "E1", "FirstPeriodOfExtraTime"), "3"),
    **dict.fromkeys(("4", "ET2", "E2", "SecondPeriodOfExtraTime"), "4"),
    **{word: str(tables.SHOOT_OUT) for word in ("5", "shoot-out", "penalties", "pens", "PenaltyShootout")},
}
_LAST_MINUTE = 150
_LONGEST_HALF = 60
# The minute from which a shoot-out can start -> the fewest penalties that make one. Three never fall in the
# stoppage of extra time, and a whole shoot-out has at least six.
_SHOOT_OUTS = {120: 3, 90: 6}


def periods(column: pd.Series) -> pd.Series:
    return cells.words(cells.ids(column), _PERIODS).astype(float)


def minutes(column: pd.Series) -> pd.Series:
    """Of 47, 47', 45+2, 47:10 or 0:47:10. A spreadsheet turns 17:10 into 17:10:00, which every row then ends in."""
    if not column.count():
        return pd.Series(index=column.index, dtype=float)
    text = _bare(column)
    added = text.str.extract(r"^(\d+(?:\.\d+)?)(?:\+(\d+))?$").astype(float)
    clock = text.str.extract(r"^(\d+):(\d\d)(?::(\d\d))?(?:\.\d+)?$").astype(float)
    with_hours = clock[2].notna() & ((clock[2] > 0).any() | (clock[0].max() <= 2))
    values = (added[0] // 1 + added[1].fillna(0)).fillna(clock[0].mask(with_hours, 60 * clock[0] + clock[1]))
    cells.refuse(
        column, column.notna() & ~(values <= _LAST_MINUTE), "which is not a minute of a match. Correct the row."
    )
    return values


def typed_minutes(column: pd.Series, minute: pd.Series, with_seconds: bool) -> pd.Series:
    """23 and 45+2 as they were typed, of which `minute` has the sum. A clock's 17:20 or 17.3 is in minute 18."""
    if not column.count():
        return column
    text = cells.ids(_bare(column))
    added = text.str.extract(r"\+(\d+)$", expand=False).astype(float)
    on_a_clock = added.isna() & (text.str.contains(r"[:.]") | text.str.fullmatch(r"\d+\.\d+").any() | with_seconds)
    number = (minute - added.fillna(0)).astype("Int64").astype("str")
    return (number + ("+" + added.astype("Int64").astype("str")).fillna("")).mask(on_a_clock)


def shoot_out_kicks(rows: pd.DataFrame) -> pd.Series:
    """Kicks that no period marks: a run of penalties that ends a match, after its time is up.

    Kicks are often typed without a minute, under shots that have one.
    """
    kicks = pd.Series(False, rows.index)
    penalty = (rows["situation"] == "penalty") & (rows["period"] != tables.SHOOT_OUT)
    enough = penalty.groupby(rows["match_id"]).transform("sum") >= min(_SHOOT_OUTS.values())
    for _, match in rows[enough].groupby("match_id"):
        penalties, others = match[penalty[match.index]], match[match["situation"] != "penalty"]
        minute = penalties["minute"]
        if others["minute"].count():
            minute = minute.mask(minute.isna() & (minute.index > others.index.max()), _LAST_MINUTE)
        for start, fewest in _SHOOT_OUTS.items():
            run = penalties[(minute >= start) & ~(minute < others["minute"].max())]
            if len(run) >= fewest:
                kicks[_without_one_in_play(run.sort_values("minute", kind="stable")["team_id"]).index] = True
                break
    return kicks


def _without_one_in_play(takers: pd.Series) -> pd.Series:
    """Teams take turns, so a penalty before the first of a run of turns was still part of the match."""
    again = takers == takers.shift()
    return takers[1:] if again.iloc[1] and again.sum() == 1 else takers


def _bare(column: pd.Series) -> pd.Series:
    return column.str.replace(r"(?i)['’′ ]|min$", "", regex=True).str.replace(",", ".")


def running_on(minute: pd.Series, period: pd.Series) -> pd.Series:
    """A watch that was started again at half time shows most of the second half before the end of the first."""
    second, first_ends = minute[period == 2].dropna(), minute[period == 1].max()
    restarted = len(second) and second.max() <= _LONGEST_HALF and second.median() < min(first_ends, 40)
    return minute + period.map(tables.KICK_OFF_MINUTE).fillna(0) if restarted else minute
