"""The day of a match, and the season that it falls in."""

from datetime import date

from fairshot.ingest.assembly import labels

_LATE_START_IN_2020 = date(2020, 8, 21)  # the season before ran into August


def day_in(stamp: str | None) -> date | None:
    """Of 20180923T150000+0100, 2018-09-23T15:00 or 2018-09-23Z."""
    return date.fromisoformat(stamp.replace("-", "")[:8]) if stamp else None


def european_season(day: date) -> str:
    """For the five big leagues, which run from summer to spring."""
    start = _LATE_START_IN_2020 if day.year == _LATE_START_IN_2020.year else date(day.year, 7, 1)
    return labels.season_starting(day.year - (day < start))
