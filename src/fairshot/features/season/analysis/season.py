"""A season by its chances: the expected-points table, and a team's rolling xG."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.season.analysis.team_matches import TeamMatches, team_matches

WINDOW = 5
LEAST_MATCHES = 5


@dataclass(frozen=True)
class Season:
    every: TeamMatches
    competition: str
    season: str
    sides: pd.DataFrame
    teams: pd.DataFrame  # by id, most expected points per match first, with the columns of `fixtures.covered`

    def form(self, team_id: str, until: pd.Timestamp | None = None) -> pd.DataFrame:
        """The team's dated matches, with the mean xG for and against over each one and the four before it."""
        own = self.sides[(self.sides["team_id"] == team_id) & self.sides["gap"].isna() & self.sides["date"].notna()]
        own = own if until is None else own[own["date"] <= until]
        return own.join(own[["xg", "xg_against"]].rolling(WINDOW).mean().add_prefix("rolling_"))


@stored()
def season(dataset: Dataset, competition: str, name: str) -> Season:
    every = team_matches(dataset)
    sides = every.sides.query("competition == @competition and season == @name")
    whole = sides[sides["gap"].isna()]
    margin = (whole["goals"] - whole["goals_against"]).mask(whole["own_goals_unknown"])
    whole = whole.assign(
        points=np.sign(margin).map({1: 3.0, 0: 1.0, -1: 0.0}).astype(float),
        variance=9 * whole["win"] + whole["draw"] - whole["expected_points"] ** 2,
    )
    summed = [
        "points",
        "expected_points",
        "variance",
        "shot_goals",
        "shot_goals_against",
        "goals",
        "goals_against",
        "xg",
        "xg_against",
    ]
    teams = fixtures.covered(dataset, sides, sides["gap"].isna()).join(
        whole.groupby("team_id")[summed].sum(skipna=False)
    )
    teams = teams.assign(
        team=fixtures.team_labels(dataset),
        above=teams["points"] - teams["expected_points"],
        luck=1.96 * np.sqrt(teams["variance"].clip(lower=0)),
        **{f"{key}_each": teams[key] / teams["held"] for key in ("points", "expected_points", "xg", "xg_against")},
    )
    return Season(every, competition, name, sides, teams.sort_values("expected_points_each", ascending=False))


def xg_balance(sides: pd.DataFrame) -> pd.DataFrame:
    """By team, best first: the mean of xG for minus xG against, and its 95% t interval over their `matches`."""
    teams = (sides["xg"] - sides["xg_against"]).groupby(sides["team_id"]).agg(estimate="mean", sd="std", matches="size")
    teams = teams[teams["matches"] >= LEAST_MATCHES]
    reach = stdtrit(teams["matches"] - 1, 0.975) * teams["sd"] / np.sqrt(teams["matches"])
    teams = teams.assign(low=teams["estimate"] - reach, high=teams["estimate"] + reach)
    return teams.sort_values("estimate", ascending=False, kind="stable")
