"""What Home needs beside other pages' results: the teams by their chances, and a look at what is stored."""

from dataclasses import dataclass, replace

import pandas as pd

from fairshot import tables
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.features.season.analysis.season import xg_balance
from fairshot.features.season.analysis.team_matches import team_matches


@dataclass(frozen=True)
class Balance:
    competition: str
    season: str
    teams: pd.DataFrame  # as from `xg_balance`, with each one's `name`
    sides: pd.DataFrame  # of that season, oldest first


def as_stored(dataset: Dataset) -> Dataset:
    """The same dataset, but it raises `NotStored` where it would start a job."""
    return dataset.with_runner(replace(dataset.runner, starts_jobs=False))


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
