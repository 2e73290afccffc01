"""Every team's style, as a table."""

import datetime
from typing import Annotated

import numpy as np
import pandas as pd

from fairshot import needs
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.team_style.analysis import counted, teams
from fairshot.features.team_style.views.claims import NO_LEAGUE
from fairshot.methods.style.measures import STYLE
from fairshot.presentation.commands import Option, command, note
from fairshot.presentation.wording import count, listed

_COLUMNS = ["team", "measure", "value", "league", "low", "high", "stands_out"]
_MORE = ["expected", "q", "matches", "competition", "season"]


@command
def style(
    dataset: Dataset,
    *,
    last: Annotated[
        int | None, Option("of each team's matches; default: its latest season", "N", between=(1, 10**6))
    ] = None,
    as_of: Annotated[datetime.date | str | None, Option("leave out the matches after this day", "DATE")] = None,
) -> pd.DataFrame:
    """A row for each team and measure. `expected` is what an average team would have in the same fixtures."""
    day, sides = _day(as_of), counted.sides(dataset)
    counted.sums(dataset)
    if (last or day) and (undated := sides.loc[sides["date"].isna(), "match_id"].nunique()):
        raise NeedsData(
            f"The order of the matches is not known, since there is no date for {count(undated, 'match', 'matches')}. "
            f"Add {needs.SUPPLIED_BY[needs.Has.DATES]}."
        )
    labels = fixtures.team_labels(dataset)
    if (labels := labels[labels.index.isin(teams.until(sides, day)["team_id"])]).empty:
        raise NeedsData(f"No match was played by {day}. The first is on {sides['date'].min():%Y-%m-%d}.")
    chosen = [teams.team(dataset, team_id, last, day) for team_id in labels.index]
    if alone := [team.name for team in chosen if not team.league_matches]:
        note(f"{NO_LEAGUE} There is none for {listed(alone)}.")
    return pd.concat(_rows(team).assign(team=labels[team.team_id]) for team in chosen)[_COLUMNS + _MORE]


def _rows(team: teams.Team) -> pd.DataFrame:
    rows, matches = team.style.reindex(list(STYLE)), team.matches
    way = pd.Series(np.where(rows["z"] > 0, "high", "low"), rows.index, dtype="str")
    return rows.assign(
        measure=rows.index,
        stands_out=way.where(rows["clear"].eq(True)),
        matches=len(matches),
        competition=matches["competition"].iloc[0],
        season="|".join(matches["season"].unique()),
    )


def _day(given: datetime.date | str | None) -> datetime.date | None:
    if given is None:
        return None
    try:
        return datetime.datetime.fromisoformat(str(given).strip()).date()
    except ValueError:
        raise FairshotError(f"as_of must be a date, written as 2024-03-31, not {given}.") from None
