"""What the Overview needs beside other pages' results: the teams by their chances, and a look at what is stored."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fairshot import tables
from fairshot.analysis import fixtures
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.team_matches import team_matches
from fairshot.jobs import Runner, Task
from fairshot.workspace import results
from fairshot.workspace.results import Result

LEAST_MATCHES = 5


class NotStored(Exception):
    """The result would take a job."""


class _Looker(Runner):
    def get(self, task: Task) -> Result:
        if result := results.find(self.workspace, task.dataset_id, task.key):
            return result
        raise NotStored


@dataclass(frozen=True)
class Balance:
    competition: str
    season: str
    teams: pd.DataFrame  # as from `xg_balance`, with each one's `name`
    sides: pd.DataFrame  # of that season, oldest first


def as_stored(dataset: Dataset) -> Dataset:
    """The same dataset, but it raises `NotStored` where it would start a job."""
    return replace(dataset, runner=_Looker(dataset.workspace))


def balance(dataset: Dataset) -> Balance:
    """In the competition and season of the usual team's latest match, from its provider: another's teams are the same
    clubs again.
    """
    sides = team_matches(dataset).sides
    own = sides[sides["team_id"] == fixtures.usual_team(dataset)].iloc[-1]
    same = (sides["competition"] == own["competition"]) & (sides["season"] == own["season"])
    sides, providers = sides[same], tables.provider_of(sides.loc[same, "match_id"])
    teams = xg_balance(sides[(providers == providers[own.name]) & sides["gap"].isna()])
    teams["name"] = fixtures.team_labels(dataset)[teams.index]
    return Balance(own["competition"], own["season"], teams, sides)


def xg_balance(sides: pd.DataFrame) -> pd.DataFrame:
    """By team, best first: the mean of xG for minus xG against, and its 95% t interval over their `matches`."""
    teams = (sides["xg"] - sides["xg_against"]).groupby(sides["team_id"]).agg(estimate="mean", sd="std", matches="size")
    teams = teams[teams["matches"] >= LEAST_MATCHES]
    reach = stdtrit(teams["matches"] - 1, 0.975) * teams["sd"] / np.sqrt(teams["matches"])
    teams = teams.assign(low=teams["estimate"] - reach, high=teams["estimate"] + reach)
    return teams.sort_values("estimate", ascending=False, kind="stable")
