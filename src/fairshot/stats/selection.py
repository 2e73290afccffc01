"""Forward selection of features by cross-validated log loss, with a ridge logistic regression."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from fairshot.stats import folds, scores
from fairshot.stats.fitting.learners import INNER_FOLDS, inner_folds

Floats = NDArray[np.float64]
_RIDGE, _NEWTON_STEPS = 6.0, 6


def forward_selection(
    columns: Mapping[str, Floats], outcome: Floats, group: pd.Series, steps: int, progress: Callable[[float], None]
) -> pd.DataFrame:
    """A row for each step: the `feature` that it adds, and the held-out scores of choosing that many.

    `columns` has each feature's standardised columns. Choosing is itself fitting, so the scores come from choosing
    afresh inside each fold, and `agreeing` counts the folds that had chosen this feature by then.
    """
    fold, steps = folds.folds(group).to_numpy(), min(steps, len(columns))
    chances, orders = np.empty((steps, len(outcome))), []
    for number in np.unique(fold):
        taught = fold != number
        orders.append(
            _order({name: own[taught] for name, own in columns.items()}, outcome[taught], group[taught], steps)
        )
        for step in range(steps):
            design = _design(columns, orders[-1][: step + 1])
            chances[step, ~taught] = expit(
                design[~taught] @ _fit(design[taught], outcome[taught], np.zeros(design.shape[1]), 12)
            )
        progress(len(orders) / (folds.FOLDS + 1))
    order = _order(columns, outcome, group, steps)
    return pd.DataFrame(
        {"feature": name, "agreeing": sum(name in own[: step + 1] for own in orders)}
        | vars(scores.score(outcome, chances[step]))
        for step, name in enumerate(order)
    )


def _order(columns: Mapping[str, Floats], outcome: Floats, group: pd.Series, steps: int) -> list[str]:
    inner = inner_folds(group)
    parts = [
        [
            ({name: own[rows] for name, own in columns.items()}, outcome[rows])
            for rows in (inner != number, inner == number)
        ]
        for number in range(INNER_FOLDS)
    ]
    chosen: list[str] = []
    fitted = [np.array([np.log((y.sum() + 0.5) / (len(y) - y.sum() + 0.5))]) for (_, y), _ in parts]

    def trial(name: str) -> tuple[float, str, list[Floats]]:
        loss, weights = 0.0, []
        for ((taught, y), (checked, truth)), start in zip(parts, fitted, strict=True):
            weights.append(
                _fit(_design(taught, [*chosen, name]), y, np.pad(start, (0, taught[name].shape[1])), _NEWTON_STEPS)
            )
            margin = _design(checked, [*chosen, name]) @ weights[-1]
            loss += float((np.logaddexp(0, margin) - truth * margin).sum())
        return loss, name, weights

    for _ in range(steps):
        _, best, fitted = min((trial(name) for name in columns if name not in chosen), key=lambda tried: tried[0])
        chosen.append(best)
    return chosen


def _design(columns: Mapping[str, Floats], names: list[str]) -> Floats:
    return np.hstack([np.ones((len(columns[names[0]]), 1)), *(columns[name] for name in names)])


def _fit(design: Floats, outcome: Floats, weights: Floats, most_steps: int) -> Floats:
    """Newton's method from the last step's fit: thousands of fits, for which a library's set-up would take longer."""
    ridge = np.r_[1e-6, np.full(design.shape[1] - 1, _RIDGE)]
    for _ in range(most_steps):
        chance = expit(design @ weights)
        curvature = (design * (chance * (1 - chance))[:, None]).T @ design + np.diag(ridge)
        step = np.linalg.solve(curvature, design.T @ (outcome - chance) - ridge * weights)
        weights = weights + step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 0.02:
            break
    return weights
