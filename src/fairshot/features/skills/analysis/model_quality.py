"""How good a skill's expectation is, and whether the skill repeats."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.skills.analysis import rating
from fairshot.methods.validity.repeatability import LEAST_PLAYERS
from fairshot.stats import scores
from fairshot.stats.scores import Scores

_LEAST_IN_A_HALF = 10


@dataclass(frozen=True)
class Quality:
    attempts: int  # a duel counts once
    scores: Scores
    base_log_loss: float
    bins: pd.DataFrame
    repeats: float | None  # the correlation of regulars' figures between their odd and their even matches
    with_ease: float | None  # and of those figures with how easy their attempts are
    regulars: int


def quality(dataset: Dataset, key: str) -> Quality:
    rating.rated(dataset, key)
    return _quality(dataset, key)


@stored(version=1)
def _quality(dataset: Dataset, key: str) -> Quality:
    rated, matches = rating.rated(dataset, key), Plays(dataset).matches
    rows = rated.attempts.arrow().to_pandas().query("counted")
    played = rated.matches.read().dropna(subset="above")
    played = played.assign(league=matches.groupby(rating.LEAGUE).ngroup().to_numpy()[played["match"]])
    who = [played["league"], played["player"]]
    half = played.groupby(who).cumcount().rename("half") % 2
    halves = (
        played.groupby([*who, half])[["above", "attempts", "expected"]]
        .sum()
        .unstack()
        .reindex(columns=[0, 1], level="half")
    )
    least = max(halves["attempts"].sum(axis=1).quantile(0.9) / 8, _LEAST_IN_A_HALF)
    halves = halves[(halves["attempts"] >= least).sum(axis=1) == 2]
    rate, whole = halves["above"] / halves["attempts"], halves.T.groupby(level=0).sum().T
    enough = len(halves) >= LEAST_PLAYERS
    return Quality(
        len(rows),
        scores.score(rows["success"], rows["chance"]),
        scores.score(rows["success"], np.full(len(rows), rows["success"].mean())).log_loss,
        scores.calibration(rows["success"].astype(int), rows["chance"]),
        float(rate[0].corr(rate[1])) if enough else None,
        float((whole["above"] / whole["attempts"]).corr(whole["expected"] / whole["attempts"])) if enough else None,
        len(halves),
    )
