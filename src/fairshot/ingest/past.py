"""A dataset's tables as they would have stood at the end of an earlier day."""

from collections.abc import Mapping
from datetime import date, datetime

import pandas as pd

from fairshot.errors import FairshotError

_SEASON, _SCORES = ["competition", "season"], ["home_score", "away_score"]
_OF_A_FIXTURE = [*_SEASON, "date", "home_id", "away_id"]


def day_of(given: date | str) -> date:
    try:
        return datetime.fromisoformat(str(given).strip()).date()
    except ValueError:
        raise FairshotError(f"as_of must be a date, written as 2024-03-31, not {given}.") from None


def as_they_stood(today: Mapping[str, pd.DataFrame], day: date) -> dict[str, pd.DataFrame]:
    """`later` has who would meet and when, in the seasons that had begun. No figure may rest on it.

    Matches without a date are left out, and listed in `undated`.
    """
    every = pd.concat([today["matches"], today["results"]], ignore_index=True)
    played, later = every[_by(every, day)], every[every["date"].notna() & ~_by(every, day)]
    then = {
        name: rows[rows["match_id"].isin(played["match_id"])] if "match_id" in rows else rows
        for name, rows in today.items()
    }
    begun = played[_SEASON].drop_duplicates()
    then |= {"unplayed": today["unplayed"].merge(begun), "later": later[_OF_A_FIXTURE].merge(begun)}
    then["undated"], coming = (
        every.loc[every["date"].isna(), ["match_id"]],
        pd.concat([then["unplayed"], then["later"]]),
    )
    for name in ("player_seasons", "totals"):
        unfinished = pd.MultiIndex.from_frame(today[name][_SEASON]).isin(pd.MultiIndex.from_frame(coming[_SEASON]))
        then[name] = today[name][_over(today[name]["season"], day) & ~unfinished]
    people = today["profiles"]
    then["profiles"] = people[people["who"].isna() | _over(people["season"], day)]
    for name, key in (("players", "player_id"), ("teams", "team_id")):
        then[name] = today[name][~today[name][key].isin(list(_named(today, key) - _named(then, key)))]
    return then


def without_later_scores(matches: pd.DataFrame, day: date) -> pd.DataFrame:
    return matches.assign(**matches[_SCORES].where(_by(matches, day), axis=0))


def _by(matches: pd.DataFrame, day: date) -> pd.Series:
    return matches["date"].dt.normalize() <= pd.Timestamp(day)


def _over(season: pd.Series, day: date) -> pd.Series:
    """2018/2019 ends with June, and 2019 with December. One that names no year is never known to be over."""
    parts = season.astype("str").str.extract(r"((?:19|20)\d\d)(\D\d)?")
    first, two_years = parts[0].astype(float), parts[1].notna()
    months = 6 + 2 * (first == 2019)  # the pandemic's season ran on
    return first + 1 + months / 12 * two_years <= day.year + (day.month - 1) / 12


def _named(held: Mapping[str, pd.DataFrame], key: str) -> set[str]:
    columns = {"player_id": ("player_id", "assist_player_id"), "team_id": ("team_id", "home_id", "away_id")}[key]
    where = ("matches", "results", "unplayed", "shots", "appearances", "own_goals", "player_seasons", "freeze_frames")
    return {it for name in where for column in columns if column in held[name] for it in held[name][column].unique()}
