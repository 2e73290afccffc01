"""The paper's own way to rGAX, with a model of each player's shots: a slow check on the shared smoother."""

from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from fairshot.methods.residual.intervals import Floats


class Learner(StrEnum):
    LIGHTGBM = "LightGBM"
    FOREST = "Random forest"


def own_propensity(own: pd.Series, features: pd.DataFrame, fold: pd.Series, learner: Learner) -> Floats:
    """f, the chance that a row is this actor's, from a model fitted on the other folds."""
    columns = pd.get_dummies(features.loc[:, features.nunique() > 1], dtype=float).assign(one=1.0).to_numpy(float)
    x, f = own.to_numpy(dtype=float), np.zeros(len(own))
    for number in fold.unique():
        scored = (fold == number).to_numpy()
        if x[~scored].any():
            f[scored] = _regressor(learner).fit(columns[~scored], x[~scored]).predict(columns[scored])
    return f.clip(0, 1)


def own_residual(own: pd.Series, outcome: pd.Series, chance: pd.Series, f: Floats) -> tuple[float, float]:
    """R / a and its standard error, sqrt(W) / a, as in `engine.residual_sums`."""
    x, h = own.to_numpy(dtype=float), chance.to_numpy()
    v = h * (1 - h)
    share = (v * x) @ (1 - f) / (v @ x)
    return float((outcome.to_numpy() - h) @ (x - f) / share), float(np.sqrt(v @ (x - f) ** 2) / share)


def _regressor(learner: Learner) -> Any:
    """Both are held back hard: one player's shots are a few in a thousand, and a freer model fits their noise."""
    if learner == Learner.FOREST:
        from sklearn.ensemble import RandomForestRegressor

        return RandomForestRegressor(100, min_samples_leaf=40, max_features="sqrt", max_samples=0.5, random_state=0)

    from lightgbm import LGBMRegressor

    return LGBMRegressor(
        n_estimators=100,
        learning_rate=0.03,
        num_leaves=15,
        min_child_samples=100,
        n_jobs=1,
        deterministic=True,
        random_state=0,
        verbose=-1,
    )
