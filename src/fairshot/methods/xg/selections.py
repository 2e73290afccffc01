"""xG trained on other selections of shots: the experiment of Bajons and Kook on how much a ranking depends on it."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot.methods.xg.features import NAMES, TERMS
from fairshot.stats import folds
from fairshot.stats.fitting.boosted import fit_boosted
from fairshot.stats.fitting.threads import side_by_side

ALL = "All shots"
_LEAST_SHOTS, _LEAST_GOALS = 500, 25
_LOW_VOLUME_SHARE, _BEST_SHARE = 1 / 3, 0.1
_MOST_PARTS = 3


@dataclass(frozen=True)
class Training:
    name: str
    rows: Callable[[pd.DataFrame], pd.Index]  # of the training folds' shots; a row may come more than once
    features: Sequence[str] = tuple(NAMES)


def trainings(shots: pd.DataFrame) -> list[Training]:
    """`shots` has `competition`, `season` and `outside_xg`."""
    parts = [
        Training(f"{name} only", functools.partial(_part, column, name))
        for column in ("season", "competition")
        if shots[column].nunique() > 1
        for name in _spread_out(sorted(shots[column].unique()))
    ]
    return [
        Training(ALL, lambda shots: shots.index),
        Training("Low-volume shooters only", _low_volume),
        Training("Heavy with the best finishers", _heavy_with_best),
        *parts,
        Training("Distance only", lambda shots: shots.index, ["distance_m"]),
    ]


def held_out_xg(shots: pd.DataFrame, features: pd.DataFrame, training: Training) -> pd.Series | None:
    """For every shot, from the selection made within the other folds. None if that leaves too little to learn from."""
    fold, features = folds.folds(shots["match_id"]), features[list(training.features)]
    terms = [term for term in TERMS if all(factor.feature in features for factor in term)]
    taught = {number: training.rows(shots[fold != number]) for number in sorted(fold.unique())}
    goals = {number: shots.loc[rows, "goal"].to_numpy(dtype=float) for number, rows in taught.items()}
    if any(len(own) < _LEAST_SHOTS or min(own.sum(), (1 - own).sum()) < _LEAST_GOALS for own in goals.values()):
        return None

    def scored(number: int) -> pd.Series:
        model = fit_boosted(features.loc[taught[number]], goals[number], terms)
        return pd.Series(expit(model.log_odds(features[fold == number])), shots.index[fold == number])

    return pd.concat(side_by_side(scored, taught, len(shots))).loc[shots.index]


def _spread_out(names: list[str]) -> list[str]:
    return [names[place] for place in np.unique(np.linspace(0, len(names) - 1, _MOST_PARTS).round().astype(int))]


def _part(column: str, name: str, shots: pd.DataFrame) -> pd.Index:
    return shots.index[shots[column] == name]


def _low_volume(shots: pd.DataFrame) -> pd.Index:
    """The third of the shots that those who shoot least took."""
    volume = shots["player_id"].map(shots["player_id"].value_counts())
    return shots.index[volume <= volume.quantile(_LOW_VOLUME_SHARE)]


def _heavy_with_best(shots: pd.DataFrame) -> pd.Index:
    """The tenth of the players who are furthest above xG, repeated until their shots are about half of all."""
    above = (shots["goal"] - shots["outside_xg"]).groupby(shots["player_id"]).sum()
    best = shots.index[shots["player_id"].isin(above.nlargest(max(round(_BEST_SHARE * len(above)), 1)).index)]
    return shots.index.append(best.repeat(max(round(len(shots) / max(len(best), 1)) - 2, 1)))
