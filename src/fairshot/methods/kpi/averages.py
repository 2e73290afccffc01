"""Which columns of a table are averages already, and so must not be divided by minutes again."""

import re

import numpy as np
import pandas as pd

_PER_MATCH = r"(?:per|/)[ _]?(?:game|match)|\bpg\b"
_PER_90 = r"(?:per|/|(?<![a-z])p)[ _]?90(?:[ _]?min(?:ute)?s?)?|_per$|^padj\b"
_GOALS_A_SHOT, _TEAMS_XG_A_MATCH = 0.1, 1.35
_NO_PLAYERS_AVERAGE = 2  # xG per 90, kept up over three matches


def said_by(heading: str) -> bool:
    return bool(re.search(f"(?i){_PER_90}|{_PER_MATCH}", heading))


def is_per_match(heading: str) -> bool:
    return bool(re.search(f"(?i){_PER_MATCH}", heading))


def without_rate(heading: str) -> str:
    return re.sub(f"(?i){_PER_90}|{_PER_MATCH}", "", heading)


def has_fractions(values: pd.Series) -> bool:
    """No count of events has. Zeros say nothing, and an average is sometimes whole by chance."""
    return bool((values[values > 0] % 1 != 0).mean() > 0.25)


def of_table(
    numbers: pd.DataFrame, counts: dict[str, str], xg: list[str], nineties: pd.Series, teams: bool
) -> set[str]:
    """`counts` are the columns known to count events, with what they count, and `xg` those known to add up xG.

    A count is an average if it has fractions. xG always has, so it is held against the goals or shots that it should
    be near. Any other column with fractions goes the way of most counts.
    """
    averages = {name for name in numbers if said_by(name) or (name in counts and has_fractions(numbers[name]))}
    silent = [name in averages for name in counts if not said_by(name) and (numbers[name] > 0).any()]
    if sum(silent) > len(silent) / 2:
        averages |= {name for name in numbers if has_fractions(numbers[name])}

    plainest_last = sorted(counts, key=len, reverse=True)  # in per-90 mode, FBref divides its own Sh/90 twice
    totals = {counts[name]: numbers[name] * (nineties if name in averages else 1) for name in plainest_last}
    near = _TEAMS_XG_A_MATCH * nineties if teams else _goals_near(totals)
    for name in (name for name in xg if not said_by(name)):
        values = numbers[name].where((near + nineties).notna())
        as_total, as_average, expected = values.sum(), (values * nineties).sum(), (near + 0 * values).sum()
        if min(as_total, expected) > 0 and as_average > 3 * as_total:  # or the two readings are too alike to tell
            is_average = expected**2 > as_total * as_average and (teams or not _beyond_averages(values, nineties))
            averages = averages | {name} if is_average else averages - {name}
    return averages


def _goals_near(totals: dict[str, pd.Series]) -> pd.Series | float:
    return _GOALS_A_SHOT * totals["Shots"] if "Shots" in totals else totals.get("Goals", np.nan)


def _beyond_averages(xg: pd.Series, nineties: pd.Series) -> bool:
    return bool((xg[nineties >= 3] > _NO_PLAYERS_AVERAGE).any())
