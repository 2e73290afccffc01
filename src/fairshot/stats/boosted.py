"""The default learner: a smooth logistic regression, and a small LightGBM fitted on its margin."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot.stats.smooth import Smooth, Term, fit_smooth

# Trees need data before they find more than noise: none under 3,000 rows, then more as rows are added.
_ROWS_BEFORE_TREES = 3_000
_ROWS_PER_TREE = 100
_MOST_TREES = 200
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.03,
    "num_leaves": 12,
    "min_data_in_leaf": 60,
    "lambda_l2": 20,
    "extra_trees": True,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}


@dataclass(frozen=True)
class Boosted:
    """Features are numbers or pandas categoricals; either may be missing."""

    smooth: Smooth
    trees: str | None  # LightGBM's text format
    base_rate: float  # of the training rows

    def log_odds(self, features: pd.DataFrame) -> NDArray[np.float64]:
        margin = self.smooth.log_odds(features)
        if self.trees is None:
            return margin
        booster = self._booster()
        # LightGBM's own prediction leaves out the margin that it was started from.
        return np.asarray(margin + booster.predict(_matrix(features, booster), raw_score=True, num_threads=1))

    def explain(self, features: pd.DataFrame) -> pd.DataFrame:
        """`base` and one SHAP value per feature, which together add up to `log_odds`."""
        values = self.smooth.shap(features).assign(base=self.smooth.intercept)
        if self.trees is not None:
            import shap

            booster = self._booster()
            explainer = shap.TreeExplainer(booster, feature_perturbation="tree_path_dependent")
            explained = explainer(_matrix(features, booster))
            values["base"] += explained.base_values
            for column, share in zip(booster.feature_name(), explained.values.T, strict=True):
                values[column.partition(".")[0]] += share
        return values

    def _booster(self) -> Any:
        import lightgbm

        return lightgbm.Booster(model_str=self.trees)


def fit_boosted(
    features: pd.DataFrame, outcome: NDArray[np.float64], terms: Sequence[Term], trees: bool = True
) -> Boosted:
    smooth = fit_smooth(features, outcome, terms)
    rounds = min((len(features) - _ROWS_BEFORE_TREES) // _ROWS_PER_TREE, _MOST_TREES)
    if rounds <= 0 or not trees:
        return Boosted(smooth, None, float(outcome.mean()))

    import lightgbm

    columns = _dummies(features.loc[:, features.nunique() > 1])
    signs = {term[0].feature: term[0].sign for term in terms if len(term) == 1 and term[0].sign}
    settings = _SETTINGS | {"monotone_constraints": [signs.get(column, 0) for column in columns]}
    rows = lightgbm.Dataset(columns, outcome, init_score=smooth.log_odds(features), params=settings)
    return Boosted(smooth, lightgbm.train(settings, rows, rounds).model_to_string(), float(outcome.mean()))


def _dummies(features: pd.DataFrame) -> pd.DataFrame:
    return pd.get_dummies(features, prefix_sep=".", dtype=float)


def _matrix(features: pd.DataFrame, booster: Any) -> NDArray[np.float64]:
    return np.asarray(_dummies(features)[booster.feature_name()], dtype=float)
