"""The default learner: a smooth logistic regression, and a small LightGBM fitted on its margin."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot.stats.fitting.smooth import Smooth, Term, fit_smooth
from fairshot.stats.fitting.tree_shap import tree_shap
from fairshot.stats.recalibration import Recalibration

RECALIBRATION = "recalibration"
# Trees need data before they find more than noise: none under 3,000 rows, then more as rows are added.
_ROWS_BEFORE_TREES = 3_000
_ROWS_PER_TREE = 50
_MOST_TREES = 200
# The trees start from a margin that is shrunk by up to this much, and give back what the data bears out.
_SHRINKAGE, _TREES_FOR_SHRINKAGE = 0.35, 70
# LightGBM then gives the same trees on every run, and prints nothing.
REPEATABLE = {"deterministic": True, "force_col_wise": True, "num_threads": 1, "seed": 0, "verbose": -1}
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.055,
    "num_leaves": 6,
    "min_data_in_leaf": 80,
    "lambda_l2": 20,
    "extra_trees": True,
    **REPEATABLE,
}


@dataclass(frozen=True)
class Boosted:
    """Features are numbers or pandas categoricals; either may be missing."""

    smooth: Smooth
    trees: str | None  # LightGBM's text format
    base_rate: float  # of the training rows
    recalibration: Recalibration | None = None

    @property
    def uses(self) -> set[str]:
        in_trees = self._booster().feature_name() if self.trees else []
        return {column.partition(".")[0] for column in in_trees} | {
            f.feature for e in self.smooth.effects for f in e.term
        }

    def log_odds(self, features: pd.DataFrame) -> NDArray[np.float64]:
        raw = self._raw_log_odds(features)
        return self.recalibration.apply(raw, features) if self.recalibration else raw

    def _raw_log_odds(self, features: pd.DataFrame) -> NDArray[np.float64]:
        margin = self.smooth.log_odds(features)
        if self.trees is None:
            return margin
        booster = self._booster()
        # LightGBM's own prediction leaves out the margin that it was started from.
        return np.asarray(margin + booster.predict(_matrix(features, booster), raw_score=True, num_threads=1))

    def explain(self, features: pd.DataFrame) -> pd.DataFrame:
        """`base` and one SHAP value per feature, which together add up to `log_odds`, with any recalibration."""
        values = self.smooth.shap(features).assign(base=self.smooth.intercept)
        if self.trees is not None:
            booster = self._booster()
            base, shares = tree_shap(booster, _matrix(features, booster))
            values["base"] += base
            for column, share in zip(booster.feature_name(), shares.T, strict=True):
                values[column.partition(".")[0]] += share
        if self.recalibration:
            values[RECALIBRATION] = self.log_odds(features) - values.sum(axis=1)
        return values

    def _booster(self) -> Any:
        return parsed(self.trees)


def fit_boosted(
    features: pd.DataFrame,
    outcome: NDArray[np.float64],
    terms: Sequence[Term],
    trees: bool = True,
    signs: Mapping[str, int] | None = None,
    pooled: Smooth | None = None,
) -> Boosted:
    """The trees are held to `signs`, or else to the signs of the terms."""
    smooth = fit_smooth(features, outcome, terms, pooled)
    rounds = min((len(features) - _ROWS_BEFORE_TREES) // _ROWS_PER_TREE, _MOST_TREES)
    if rounds <= 0 or not trees or not (columns := tree_columns(features)).size:
        return Boosted(smooth, None, float(outcome.mean()))

    import lightgbm

    if signs is None:
        signs = {term[0].feature: term[0].sign for term in terms if len(term) == 1 and term[0].sign}
    smooth, settings = (
        smooth.scaled(1 - _SHRINKAGE * min(rounds / _TREES_FOR_SHRINKAGE, 1)),
        tree_settings(columns, signs),
    )
    rows = lightgbm.Dataset(columns, outcome, init_score=smooth.log_odds(features), params=settings)
    return Boosted(smooth, lightgbm.train(settings, rows, rounds).model_to_string(), float(outcome.mean()))


def tree_settings(columns: pd.DataFrame, signs: Mapping[str, int]) -> dict[str, Any]:
    return _SETTINGS | {"monotone_constraints": [signs.get(column, 0) for column in columns]}


def tree_columns(features: pd.DataFrame) -> pd.DataFrame:
    return dummies(features.loc[:, features.nunique() > 1])


def dummies(features: pd.DataFrame) -> pd.DataFrame:
    return pd.get_dummies(features, prefix_sep=".", dtype=float)


@functools.lru_cache(maxsize=16)
def parsed(trees: str) -> Any:
    import lightgbm

    return lightgbm.Booster(model_str=trees)


def _matrix(features: pd.DataFrame, booster: Any) -> NDArray[np.float64]:
    return np.asarray(dummies(features)[booster.feature_name()], dtype=float)
