"""A team's week: whom it meets next, and what its last seven days have moved."""

from dataclasses import dataclass

import pandas as pd

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.features.outlook.analysis.outlook import League, league_of
from fairshot.features.season.analysis.ratings import ratings
from fairshot.methods.ratings import league as league_table

WEEK = pd.Timedelta(days=7)


@dataclass(frozen=True)
class Moved:
    league: League
    until: pd.Timestamp  # the day of the league's latest result
    table: pd.DataFrame  # as the league's, with the `place`, `points` and `played` of a week before as `..._before`


def next_fixture(dataset: Dataset, team_id: str) -> pd.Series | None:
    """The first dated one after its last result: `date`, `opponent_id`, and `home`, which is None where not known."""
    rows = pd.concat([ratings(dataset).matches, fixtures.dated_fixtures(dataset).assign(venue=1)], ignore_index=True)
    own = rows[rows[["home_id", "away_id"]].eq(team_id).any(axis=1)]
    coming = own[own["date"] > own.loc[own["home_goals"].notna(), "date"].max()]
    if coming.empty:
        return None
    match = coming.loc[coming["date"].idxmin()]
    home = bool(match["home_id"] == team_id)
    opponent_id = match["away_id" if home else "home_id"]
    return pd.Series({"date": match["date"], "opponent_id": opponent_id, "home": home if match["venue"] else None})


def moved(dataset: Dataset, team_id: str) -> Moved | None:
    """In the league of its latest match. None where the data does not give the real table, or its dates."""
    last = fixtures.sides(dataset).query("team_id == @team_id").iloc[-1]
    known = ratings(dataset).matches
    if not ((known["competition"] == last["competition"]) & (known["season"] == last["season"])).any():
        return None
    league = league_of(dataset, last["competition"], last["season"])
    if team_id not in league.table.index or league.doubt or league.played["date"].isna().any():
        return None
    days = league.played["date"].dt.normalize()
    in_name_order, deducted = list(league.table["team"].sort_values().index), league.table["deducted"].to_dict()
    before = league_table.table(league.played[days <= days.max() - WEEK], in_name_order, deducted)
    return Moved(league, days.max(), league.table.join(before[["place", "points", "played"]].add_suffix("_before")))
