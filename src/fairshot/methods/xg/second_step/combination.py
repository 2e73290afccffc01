"""Our xG and the provider's as one. The provider's sees things that its files leave out, such as who stood where."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from fairshot.stats import scores
from fairshot.stats.recalibration import near_prior

Floats = NDArray[np.float64]
_NIL = 0.002  # what a zero is taken to be rounded from
_LEAST_XG, _MOST_XG = 1e-5, 0.999
# Before any shots are seen: the level, our weight and the provider's. Their sum is surer than how it is shared out.
_PRIOR_MEAN = np.array([0.0, 0.25, 0.75])
_PRIOR_COVARIANCE = np.array([[0.15**2, 0, 0], [0, 0.25**2, 0.005 - 0.25**2], [0, 0.005 - 0.25**2, 0.25**2]])
_TYPICAL = special.logit(0.12)
_MOST_ZEROS, _BEST_AUC, _LEAST_GOALS = 0.2, 0.92, 10


@dataclass(frozen=True)
class Weights:
    """In log-odds, and measured from a typical shot."""

    level: float
    own: float
    provider: float

    def log_odds(self, own: Floats, provider_xg: Floats) -> Floats:
        return np.asarray(_TYPICAL + _design(own, provider_xg) @ [self.level, self.own, self.provider])


def fit_weights(own: Floats, provider_xg: Floats, goal: Floats) -> Weights:
    """`own` are log-odds that were held out. With few shots the prior has the say."""
    return Weights(*near_prior(_design(own, provider_xg), goal, _TYPICAL, _PRIOR_MEAN, _PRIOR_COVARIANCE).tolist())


def knows_the_outcome(shots: pd.DataFrame) -> bool:
    """Whether `provider_xg` is really a post-shot figure, or is given by how the shot ended.

    No chance is nil before the ball is struck, and no pre-shot model has come near an AUC of 0.92.
    """
    from scipy.stats import fisher_exact

    shots = shots[shots["provider_xg"].notna().groupby(shots["match_id"]).transform("any")]
    given, goal = shots["provider_xg"].notna(), shots["goal"] == 1
    rated = shots[given]
    if (rated.loc[rated["goal"] == 0, "provider_xg"] < _NIL).mean() > _MOST_ZEROS:
        return True
    if rated["goal"].sum() >= _LEAST_GOALS and (scores.auc(rated["goal"], rated["provider_xg"]) or 0) > _BEST_AUC:
        return True
    counts = [[(rows & blank).sum() for blank in (given, ~given)] for rows in (goal, ~goal)]
    return bool(fisher_exact(counts).pvalue < 0.01)


def _design(own: Floats, provider_xg: Floats) -> Floats:
    theirs = special.logit(np.where(provider_xg == 0, _NIL, provider_xg).clip(_LEAST_XG, _MOST_XG))
    return np.column_stack([np.ones(len(own)), own - _TYPICAL, theirs - _TYPICAL])
