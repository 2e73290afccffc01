"""Every team's style, as a table."""

from typing import Annotated

import numpy as np
import pandas as pd

from fairshot import needs
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.team_style.analysis import counted, teams
from fairshot.features.team_style.views.claims import NO_LEAGUE
from fairshot.methods.style.measures import STYLE
from fairshot.presentation.commands import AsOf, Option, command, note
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
    as_of: AsOf = None,
) -> pd.DataFrame:
    """A row for each team and measure. `expected` is what an average team would have in the same fixtures."""
    sides = counted.sides(dataset)
    counted.sums(dataset)
    if last and (undated := sides.loc[sides["date"].isna(), "match_id"].nunique()):
        raise NeedsData(
            f"The order of the matches is not known, since there is no date for {count(undated, 'match', 'matches')}. "
            f"Add {needs.SUPPLIED_BY[needs.Has.DATES]}."
        )
    labels = fixtures.team_labels(dataset)
    labels = labels[labels.index.isin(sides["team_id"])]
    chosen = [teams.team(dataset, team_id, last) for team_id in labels.index]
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
