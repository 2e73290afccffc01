"""What to expect of each row of any table, from models that never saw its fold.

Each is a ridge regression on splines, plus LightGBM on its margin. The ridge and the number of trees are chosen on
one of the training folds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from fairshot.methods.residual.basis import wide_basis
from fairshot.methods.residual.binary import bounded
from fairshot.methods.residual.intervals import Floats
from fairshot.stats.fitting.boosted import REPEATABLE
from fairshot.stats.fitting.cox import fit_cox

Rows = NDArray[np.bool_]
Progress = Callable[[float], None]

_RIDGES = (2.0, 15.0, 100.0, 1_000.0)
_ROWS_BEYOND_TUNING = 20_000  # with more, the weakest ridge does as well as any
_ROWS_BEFORE_TREES = 500
# Trees learn the noise in a category of many thin levels, and stop before they have learnt the other columns.
_FEW_LEVELS, _ROWS_PER_LEVEL = 12, 500
_MOST_TREES, _PATIENCE = 300, 15
_LEAST_VARIANCE = 0.05  # as a share of the mean
_OUTLYING = 0.002
_TREES = {
    "learning_rate": 0.1,
    "num_leaves": 12,
    "min_data_in_leaf": 40,
    "lambda_l2": 20,
    "extra_trees": True,
    **REPEATABLE,
}


class Kind(StrEnum):
    BINARY = "yes or no"
    NUMERIC = "number"
    TIME = "time to an event"


@dataclass(frozen=True)
class Outcome:
    kind: Kind
    observed: Floats  # for a time, 1 where the event happened and 0 where the watch ended without one
    time: Floats | None = None

    def of(self, rows: NDArray[Any]) -> "Outcome":
        return Outcome(self.kind, self.observed[rows], None if self.time is None else self.time[rows])


@dataclass(frozen=True)
class Context:
    """The features in the two forms that the models take. Neither has seen an outcome."""

    basis: Floats
    columns: Floats  # for trees: numbers, and the codes of categories with few levels for their rows
    categories: list[int]
    fold: NDArray[np.int64]

    @staticmethod
    def of(features: pd.DataFrame, fold: pd.Series) -> "Context":
        """Numbers come first, then categories from the fewest levels up. One wild value would bend a whole spline."""
        numbers = features.select_dtypes("number").astype(float)
        numbers = numbers.apply(tamed) if numbers.size else numbers
        words = features.drop(columns=numbers.columns).astype("category")
        words = words[words.nunique().sort_values(kind="stable").index]
        most_levels = max(_FEW_LEVELS, len(features) // _ROWS_PER_LEVEL)
        codes = [
            column.cat.codes.where(column.notna()) for _, column in words.items() if column.nunique() <= most_levels
        ]
        columns = np.column_stack([numbers.to_numpy(), *codes]).astype(float)
        categories = list(range(numbers.shape[1], columns.shape[1]))
        return Context(wide_basis(numbers.join(words)), columns, categories, fold.to_numpy())

    def among(self, rows: Rows) -> "Context":
        return self if rows.all() else Context(self.basis[rows], self.columns[rows], self.categories, self.fold[rows])


@dataclass(frozen=True)
class _Family:
    objective: str  # LightGBM's name for it
    mean: Callable[[Floats], Floats]  # of a margin
    loss: Callable[[Floats, Floats], Floats]  # of observed values and margins


_BERNOULLI = _Family("binary", expit, lambda y, margin: np.logaddexp(0, margin) - y * margin)
_GAUSSIAN = _Family("l2", np.asarray, lambda y, margin: (y - margin) ** 2)
_POISSON = _Family("poisson", np.exp, lambda y, margin: np.exp(margin) - y * margin)


def tamed(values: pd.Series) -> pd.Series:
    """With the most extreme few drawn in. A flag stays as it is, however rare."""
    low, high = values.quantile([_OUTLYING, 1 - _OUTLYING], interpolation="nearest")
    return values.clip(low, high) if values.nunique() > 2 and low < high else values


def expected(outcome: Outcome, context: Context, progress: Progress | None = None) -> Floats:
    """A chance, a mean, or for a time the cumulative hazard up to it: the events to expect while it was watched."""
    y = outcome.observed
    if outcome.kind == Kind.BINARY:
        return np.asarray(bounded(pd.Series(_held_out(y, _BERNOULLI, _logistic(y, context), context, progress))))
    if outcome.time is not None:
        return _held_out(y, _POISSON, _cox(outcome.time, y, context), context, progress)
    centre, scale = y.mean(), y.std() or 1.0
    y = (y - centre) / scale
    return centre + scale * _held_out(y, _GAUSSIAN, _least_squares(y, context), context, progress)


def variances(outcome: Outcome, means: Floats, context: Context) -> Floats:
    """Of each residual r: h (1 - h); (event + cumulative hazard) / 2; or a model of r^2 with mean(r^2 / v) = 1."""
    if outcome.kind == Kind.BINARY:
        return means * (1 - means)
    if outcome.kind == Kind.TIME:
        return (outcome.observed + means) / 2
    squares = (outcome.observed - means) ** 2
    y = tamed(pd.Series(squares / squares.mean())).to_numpy()
    shape = _held_out(y, _POISSON, _log_linear(y, context), context).clip(_LEAST_VARIANCE, y.max())
    return np.asarray(shape * np.mean(squares / shape))


def inflation(residual: Floats, variance: Floats, context: Context) -> float:
    """How much more a sum of held-out residuals varies than `variance` says. It is 1 in a long table.

    A model of few rows is noisy itself, which shows in its residuals. And each fold's model is pulled by the other
    folds' noise, which adds rows / (rows - columns), as for leave-one-out residuals.
    """
    rows, columns = context.basis.shape
    return max(float(residual @ residual / variance.sum()), 1.0) * rows / (rows - columns)


def left_by_trees(values: Floats, context: Context) -> Floats:
    """`values` less what held-out trees find in them."""
    scaled = values / (values.std() or 1.0)
    return values - values.std() * _held_out(scaled, _GAUSSIAN, None, context)


_Smooth = Callable[[Rows, float], Floats]  # training rows and a ridge -> every row's margin


def _held_out(
    y: Floats, family: _Family, smooth: _Smooth | None, context: Context, progress: Progress | None = None
) -> Floats:
    means, numbers = np.empty(len(y)), np.unique(context.fold)
    for done, number in enumerate(numbers, start=1):
        scored, check = context.fold == number, context.fold == numbers[done % len(numbers)]
        inner = ~scored & ~check
        margin = np.zeros(len(y))
        if smooth:
            ridge = _RIDGES[0]
            if len(y) < _ROWS_BEYOND_TUNING and inner.any():
                ridge = min(_RIDGES, key=lambda tried: family.loss(y, smooth(inner, tried))[check].sum())
            margin = smooth(~scored, ridge)
        if inner.sum() >= _ROWS_BEFORE_TREES and context.columns.size and np.ptp(y[inner]):
            margin[scored] += _trees(y, margin, family, context, inner, check).predict(
                context.columns[scored], raw_score=True, num_threads=1
            )
        means[scored] = family.mean(margin[scored])
        if progress:
            progress(done / len(numbers))
    return means


def _trees(y: Floats, margin: Floats, family: _Family, context: Context, inner: Rows, check: Rows) -> Any:
    import lightgbm

    taught, checked = (
        lightgbm.Dataset(
            context.columns[rows], y[rows], init_score=margin[rows], categorical_feature=context.categories
        )
        for rows in (inner, check)
    )
    stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
    return lightgbm.train(_TREES | {"objective": family.objective}, taught, _MOST_TREES, [checked], callbacks=[stop])


def _logistic(y: Floats, context: Context) -> _Smooth:
    from sklearn.linear_model import LogisticRegression

    def smooth(rows: Rows, ridge: float) -> Floats:
        if not np.ptp(y[rows]):
            return np.full(len(y), logit((y[rows].sum() + 0.5) / (rows.sum() + 1)))
        model = LogisticRegression(C=1 / ridge, solver="newton-cholesky").fit(context.basis[rows], y[rows])
        return np.asarray(model.decision_function(context.basis))

    return smooth


def _least_squares(y: Floats, context: Context) -> _Smooth:
    from sklearn.linear_model import Ridge

    return lambda rows, ridge: Ridge(ridge, copy_X=False).fit(context.basis[rows], y[rows]).predict(context.basis)


def _log_linear(y: Floats, context: Context) -> _Smooth:
    from sklearn.linear_model import PoissonRegressor

    def smooth(rows: Rows, ridge: float) -> Floats:
        # Squared residuals are far noisier than counts, so they need a stronger ridge.
        model = PoissonRegressor(alpha=20 * ridge / rows.sum(), solver="newton-cholesky")
        model.fit(context.basis[rows], y[rows] + 1e-9)
        return np.asarray(context.basis @ model.coef_ + model.intercept_)

    return smooth


def _cox(time: Floats, event: Floats, context: Context) -> _Smooth:
    design = context.basis[:, 1:]

    def smooth(rows: Rows, ridge: float) -> Floats:
        if not event[rows].any():
            return np.full(len(time), np.log(0.5 / rows.sum()))
        return fit_cox(design[rows], time[rows], event[rows], ridge).log_cumulative_hazard(design, time)

    return smooth
