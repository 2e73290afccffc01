"""Time as people and providers count it: minutes from 1, 90+3, and matches of 90 minutes."""

import numpy as np
import pandas as pd

from fairshot import tables

_DUE_END_MIN = {period: tables.KICK_OFF_MINUTE[period + 1] for period in range(1, tables.SHOOT_OUT)}
_FULL_TIME_MIN = _DUE_END_MIN[2]
_WITHOUT_EXTRA_TIME = ("understat",)  # it has no periods, and only leagues
_SILENCE_MIN = 2  # where no whistle is recorded, a period's last event can be this long before its end


def minute_labels(events: pd.DataFrame) -> pd.Series:
    """The minute that is shown for each event: 17:20 is in minute 18, and 92:10 of the second half in 90+3.

    `events` has `match_id`, `period` and the provider's `minute`, which counts from 0. An own sheet's
    `typed_minute` stands as it is.
    """
    number = events["minute"].astype(float) // 1 + 1
    due = events["period"].astype(float).map(_DUE_END_MIN)
    in_league = tables.provider_of(events["match_id"].astype("str")).isin(_WITHOUT_EXTRA_TIME)
    due = due.mask(due.isna() & in_league, _FULL_TIME_MIN)
    labels = _text(number).mask(number > due, _text(due) + "+" + _text(number - due))
    return events["typed_minute"].astype("str").fillna(labels) if "typed_minute" in events else labels


def on_axis(labels: pd.Series) -> pd.Series:
    """Where `minute_labels` go on a chart. Stoppage time waits at the end of its period, unless that is the last."""
    parts = labels.astype("str").str.extract(r"(\d+)(?:\+(\d+))?").astype(float)
    last_period = (parts[0] >= _FULL_TIME_MIN) & ~(parts[0].max() > parts[0])
    return parts[0] + parts[1].where(last_period).fillna(0)


def minute_at(events: pd.DataFrame, matches: pd.DataFrame) -> pd.Series:
    """A provider's `minute`, from `match_id`, `period` and `elapsed_s`."""
    keys = ["match_id", "period"]
    start_s = events[keys].join(_periods(matches).set_index(keys), on=keys)["start_s"]
    return events["period"].map(tables.KICK_OFF_MINUTE) + (events["elapsed_s"] - start_s).round(3) // 60


def minutes_played(spells: pd.DataFrame, matches: pd.DataFrame) -> pd.Series:
    """From `on_s` to `off_s` without stoppage time, as providers count: a whole match is 90 minutes, or 120.

    Whoever played only in stoppage time has one minute.
    """
    rows = spells[["match_id", "on_s", "off_s"]].assign(spell=range(len(spells))).merge(_periods(matches))
    due = rows["period"].map(_DUE_END_MIN) - rows["period"].map(tables.KICK_OFF_MINUTE)
    lasted = (rows["end_s"] - rows["start_s"]) / 60
    whole = due.where(lasted >= due - _SILENCE_MIN, lasted)

    def passed(at_s: pd.Series) -> pd.Series:
        return ((at_s - rows["start_s"]) / 60).clip(0, whole).mask(at_s >= rows["end_s"], whole)

    minutes = (passed(rows["off_s"]) - passed(rows["on_s"])).groupby(rows["spell"]).sum(min_count=1)
    return np.maximum(minutes.reindex(range(len(spells))), 1).set_axis(spells.index)


def match_minutes(matches: pd.DataFrame) -> pd.Series:
    """As `minutes_played`, for those who played all of it."""
    return minutes_played(matches.assign(on_s=0.0, off_s=matches["length_s"]), matches)


def _periods(matches: pd.DataFrame) -> pd.DataFrame:
    """Each `match_id` and `period` that was played, from `start_s` to `end_s`."""
    starts = {1: 0.0} | {period: matches[column] for period, column in tables.KICK_OFFS.items()}
    rows = pd.concat(
        matches[["match_id", "length_s"]].assign(
            period=period, start_s=start_s, end_s=np.fmin(starts.get(period + 1, np.nan), matches["length_s"])
        )
        for period, start_s in starts.items()
    )
    return rows[rows["start_s"] < rows["length_s"]].drop(columns="length_s")


def _text(numbers: pd.Series) -> pd.Series:
    return numbers.astype("Int64").astype("str")
