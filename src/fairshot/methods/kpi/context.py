"""The circumstances of a cell, by which KPIs can be split or adjusted."""

import pandas as pd

from fairshot import tables
from fairshot.methods.kpi.spells import STATES

# Column -> its name, and its levels in order.
CIRCUMSTANCES = {
    "state": ("Game state", STATES),
    "venue": ("Venue", ("Home", "Away")),
    "opponent_strength": ("Opponent strength", ("Weak opponent", "Middling opponent", "Strong opponent")),
    "role": ("Starter or substitute", ("Starter", "Substitute")),
    "phase": ("Phase of the season", ("Early season", "Mid-season", "Late season")),
}
_MATCHES_TO_RATE = 3
_TEAMS_TO_RANK = 6


def of_matches(team_cells: pd.DataFrame, matches: pd.DataFrame, strengths: pd.DataFrame) -> pd.DataFrame:
    """A row per team and match. Opponents are in thirds by their season's `strength`, and matches in thirds by date."""
    season = ["competition", "season"]
    played = team_cells[["match_id", "team_id", "opponent_id"]].drop_duplicates()
    played = played.merge(matches[["match_id", *season, "date", "home_id", "home_known"]])
    form = strengths.set_index([*season, "team_id"])
    rated = form.loc[form["matches"] >= _MATCHES_TO_RATE, "strength"].groupby(season)
    standing = _midpoint_rank(rated).where(rated.transform("size") >= _TEAMS_TO_RANK).rename("standing")
    return played[["match_id", "team_id", *season, "date"]].assign(
        venue=(played["team_id"] == played["home_id"])
        .map({True: "Home", False: "Away"})
        .where(tables.home_known(played)),
        opponent_strength=_third(played.join(standing, on=[*season, "opponent_id"])["standing"], "opponent_strength"),
        phase=_third(_midpoint_rank(played.groupby(season)["date"]), "phase"),
    )


def _midpoint_rank(groups: pd.api.typing.SeriesGroupBy) -> pd.Series:
    return (groups.rank() - 0.5) / groups.transform("count")


def _third(share: pd.Series, circumstance: str) -> pd.Series:
    return (3 * share // 1).map(dict(enumerate(CIRCUMSTANCES[circumstance][1]))).astype("str")
