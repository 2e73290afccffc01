"""Models that never score a shot with anything fitted on that shot's match."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from fairshot.methods.xg.features import TERMS
from fairshot.stats import folds
from fairshot.stats.fitting.boosted import Boosted, fit_boosted
from fairshot.stats.fitting.smooth import Term
from fairshot.stats.fitting.threads import side_by_side

# A model of fewer shots learns its own shooters. Up to here the reference models are used.
ENOUGH_SHOTS = 1_400
_ENOUGH_PER_FOLD = 900
_ENOUGH_GOALS = 40


@dataclass(frozen=True)
class CrossFit:
    """One model without each fold, for the matches in that fold, and one of all folds, for any other match."""

    without_fold: tuple[Boosted, ...]
    of_all: Boosted
    seen: dict[str, int]  # digests of each training match's id and of its lowest shot id -> the match's fold
    shots: int

    def scorers(self, shots: pd.DataFrame) -> Iterator[tuple[Boosted, pd.Index]]:
        """Each model with the rows that it may score."""
        for number, rows in shots.groupby(known_folds(self.seen, shots)).groups.items():
            yield self.models[number], rows

    @property
    def models(self) -> tuple[Boosted, ...]:
        return (*self.without_fold, self.of_all)

    def saw_any(self, shots: pd.DataFrame) -> bool:
        return not marks(shots).isdisjoint(self.seen)

    def half_width(self, features: pd.DataFrame) -> NDArray[np.float64]:
        """Half of a 90% interval for a held-out log-odds, had the model learnt from other matches of the same kind.

        It is the jackknife over the folds, and says nothing of what the features cannot see.
        """
        spread = np.var([model.log_odds(features) for model in self.without_fold], axis=0)
        return np.asarray(special.stdtrit(folds.FOLDS - 1, 0.95) * np.sqrt(folds.FOLDS * spread))


def can_train(shots: pd.DataFrame) -> bool:
    """Whether every fold leaves enough shots, goals and misses to learn from."""
    fold = folds.folds(shots["match_id"])
    rests = [shots["goal"][fold != number] for number in range(folds.FOLDS)]
    return len(shots) >= ENOUGH_SHOTS and all(
        len(rest) >= _ENOUGH_PER_FOLD and _ENOUGH_GOALS <= rest.sum() <= len(rest) - _ENOUGH_GOALS for rest in rests
    )


def cross_fit(
    shots: pd.DataFrame,
    features: pd.DataFrame,
    trees: bool = True,
    progress: Callable[[float], None] | None = None,
    terms: Sequence[Term] = TERMS,
    learn: Callable[[pd.DataFrame, NDArray[np.float64], pd.Series], Boosted] | None = None,
) -> CrossFit:
    """`learn` takes features, goals and matches. Without it, the default learner is fitted on `terms`."""
    learn = learn or (lambda taught, goals, _: fit_boosted(taught, goals, terms, trees))
    in_order = shots["shot_id"].sort_values().index  # LightGBM's random splits would follow the order of the rows
    features, goal = features.loc[in_order], shots.loc[in_order, "goal"].to_numpy(dtype=float)
    fold = folds.folds(shots.loc[in_order, "match_id"]).to_numpy()

    def without(number: int) -> Boosted:
        return learn(features[fold != number], goal[fold != number], shots["match_id"][in_order[fold != number]])

    models = []
    for model in side_by_side(without, range(folds.FOLDS + 1), len(shots)):  # the last leaves nothing out
        models.append(model)
        if progress:
            progress(len(models) / (folds.FOLDS + 1))
    return assembled(models, shots)


def assembled(models: Sequence[Boosted], shots: pd.DataFrame) -> CrossFit:
    """From the model without each fold of these shots, and then the one of them all."""
    return CrossFit(tuple(models[:-1]), models[-1], folds_by_mark(shots), len(shots))


def folds_by_mark(shots: pd.DataFrame) -> dict[str, int]:
    return {mark: folds.fold_of(match) for match, *both in _marks(shots).itertuples() for mark in both}


def known_folds(seen: Mapping[str, int], shots: pd.DataFrame) -> pd.Series:
    """The fold that each shot's match was in, or `FOLDS` for a match that is not among those `seen`."""
    known = _marks(shots).map(lambda mark: seen.get(mark, np.nan))
    return shots["match_id"].map(known["match"].fillna(known["shot"])).fillna(folds.FOLDS).astype(int)


def marks(shots: pd.DataFrame) -> set[str]:
    return set(_marks(shots).to_numpy().ravel())


def _marks(shots: pd.DataFrame) -> pd.DataFrame:
    """Two ways to know a match again. The shot's id still holds when a renamed file gives the match another id."""
    lowest = shots[["match_id", "shot_id"]].sort_values("shot_id").drop_duplicates("match_id").set_index("match_id")
    return pd.DataFrame({"match": lowest.index, "shot": lowest["shot_id"]}).map(folds.digest)
