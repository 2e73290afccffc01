"""A ridge logistic regression on named terms, with exact SHAP values."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# The prior standard deviation of an effect in log-odds: per standard deviation of a number, or for a category.
_PRIOR_SD = 0.4
# With effects from other data to start from, those of numbers need to move less: where it has them, and where not.
_POOLED_SD, _UNPOOLED_SD = 0.1, 0.25
_BUMP_RIDGE = 8  # a bump's own spread is small, and so a tenth of a log-odds for each would be a wild curve


@dataclass(frozen=True)
class Factor:
    """One feature as a number: `value`, `log` (of one plus it), `fading`, `bump`, `missing`, or `is` a level."""

    feature: str
    form: str = "value"
    level: str = ""
    sign: int = 0  # 1 or -1 where it is known beforehand which way the effect must go
    knots: tuple[float, ...] = ()  # of a bump, which is a B-spline; or the distance over which a value fades

    def of(self, features: pd.DataFrame) -> NDArray[np.float64]:
        column = features[self.feature]
        if self.form == "missing":
            return np.asarray(column.isna(), dtype=float)
        if self.form == "is" and isinstance(levels := column.array, pd.Categorical):  # ten times as fast as below
            return np.array([*(level == self.level for level in levels.categories.tolist()), np.nan])[levels.codes]
        if self.form == "is":
            return np.where(column.isna(), np.nan, column == self.level)
        values = column.to_numpy(dtype=float)
        if self.form == "fading":
            return np.exp(-values / self.knots[0])
        if self.form == "bump":
            from scipy.interpolate import BSpline

            bump = np.nan_to_num(BSpline.basis_element(self.knots, extrapolate=False)(values))
            return np.where(np.isnan(values), np.nan, bump)
        return np.log1p(values) if self.form == "log" else values


Term = tuple[Factor, ...]  # one factor, or the product of two


@dataclass(frozen=True)
class Effect:
    """coefficient x (product of the centred factors - its training mean). A missing factor sits at its mean."""

    term: Term
    means: tuple[float, ...]
    product_mean: float
    coefficient: float


@dataclass(frozen=True)
class Smooth:
    intercept: float  # the mean log-odds over the training rows, since every effect is centred
    effects: tuple[Effect, ...]

    def log_odds(self, features: pd.DataFrame) -> NDArray[np.float64]:
        total = np.full(len(features), self.intercept)
        for _, values in self._effects(features):
            total += values
        return total

    def shap(self, features: pd.DataFrame) -> pd.DataFrame:
        """Interventional SHAP values, which add up to `log_odds` less the intercept.

        With both factors centred, fixing only one of them leaves the product's mean at zero, so the Shapley
        formula gives each exactly half of the effect.
        """
        shares = {feature: np.zeros(len(features)) for feature in features}
        for effect, values in self._effects(features):
            for factor in effect.term:
                shares[factor.feature] += values / len(effect.term)
        return pd.DataFrame(shares, index=features.index)

    def bounds(self, low: pd.DataFrame, high: pd.DataFrame) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """No row whose features lie between these two gives less than the first, or more than the second."""
        terms = [effect.term for effect in self.effects]
        if any(factor.form == "bump" for term in terms for factor in term):
            raise ValueError("A bump can be highest between its ends.")
        ends = _factors(low, terms), _factors(high, terms)
        least, most = np.full((2, len(low)), self.intercept)
        for e in self.effects:
            sides = itertools.product(ends, repeat=len(e.term))
            corners = [
                _product({f: end[f] for f, end in zip(e.term, side, strict=True)}, e.term, e.means) for side in sides
            ]
            values = e.coefficient * (np.array(corners) - e.product_mean)
            least, most = least + values.min(axis=0), most + values.max(axis=0)
        return least, most

    def scaled(self, share: float) -> "Smooth":
        return replace(self, effects=tuple(replace(e, coefficient=share * e.coefficient) for e in self.effects))

    def _effects(self, features: pd.DataFrame) -> Iterator[tuple[Effect, NDArray[np.float64]]]:
        values = _factors(features, [effect.term for effect in self.effects])
        return ((e, e.coefficient * (_product(values, e.term, e.means) - e.product_mean)) for e in self.effects)


def fit_smooth(
    features: pd.DataFrame, outcome: NDArray[np.float64], terms: Sequence[Term], pooled: Smooth | None = None
) -> Smooth:
    """Terms that do not vary in these rows are left out, and so are those fitted against their known sign.

    With `pooled`, a fit to other data, the coefficients are shrunk towards a multiple of its own, and not towards zero.
    """
    from sklearn.linear_model import LogisticRegression

    values = _factors(features, terms)
    levels = {factor: _levels(column) for factor, column in values.items()}
    terms = [term for term in terms if all(levels[factor] > 1 for factor in term)]
    if not terms:
        return Smooth(float(np.log(outcome.mean() / (1 - outcome.mean()))), ())
    means = [tuple(float(np.nanmean(values[factor])) for factor in term) for term in terms]
    scales = np.array([math.prod(float(np.nanstd(values[f])) for f in term if levels[f] > 2) for term in terms])
    scales = scales * [_BUMP_RIDGE if term[0].form == "bump" else 1 for term in terms]
    known = {effect.term: effect.coefficient for effect in pooled.effects} if pooled else {}
    numeric_sd = np.array([_POOLED_SD if term in known else _UNPOOLED_SD for term in terms])
    prior_sd = np.where([bool(known) and any(levels[f] > 2 for f in term) for term in terms], numeric_sd, _PRIOR_SD)
    scales = scales / prior_sd  # scikit-learn's default ridge is a unit normal prior on the scaled columns
    start = np.array([known.get(term, 0.0) for term in terms])
    signs = np.array([math.prod(factor.sign for factor in term) for term in terms])
    design = np.empty((len(outcome), len(terms) + 1), order="F")  # the last column is the log-odds of `pooled`
    for at, (term, mean) in enumerate(zip(terms, means, strict=True)):
        design[:, at] = _product(values, term, mean)
    del values  # here and in place below, since each copy of a long table's design is hundreds of megabytes
    own = design[:, :-1]
    centres = own.mean(axis=0)
    own -= centres
    design[:, -1] = own @ start
    own /= scales

    kept, signs = np.arange(len(terms) + start.any()), np.append(signs, 1)
    while True:
        fitted = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(design[:, kept], outcome)
        wrong = signs[kept] * fitted.coef_[0] < 0
        if not wrong.any():
            break
        if wrong.all():
            return fit_smooth(features, outcome, ())
        kept = kept[~wrong]
    weights = np.bincount(kept, fitted.coef_[0], len(signs))
    coefficients = weights[:-1] / scales + weights[-1] * start
    effects = (
        Effect(terms[at], means[at], float(centres[at]), float(coefficients[at])) for at in np.flatnonzero(coefficients)
    )
    return Smooth(float(fitted.intercept_[0]), tuple(effects))


def _levels(column: NDArray[np.float64]) -> int:
    """How many values it takes, counted no further than three."""
    known = column[~np.isnan(column)]
    if not len(known) or (low := known.min()) == (high := known.max()):
        return min(len(known), 1)
    return 2 + bool(((known > low) & (known < high)).any())


def _factors(features: pd.DataFrame, terms: Sequence[Term]) -> dict[Factor, NDArray[np.float64]]:
    return {factor: factor.of(features) for factor in {factor for term in terms for factor in term}}


def _product(values: dict[Factor, NDArray[np.float64]], term: Term, means: tuple[float, ...]) -> NDArray[np.float64]:
    product = np.asarray(math.prod(values[factor] - mean for factor, mean in zip(term, means, strict=True)))
    product[np.isnan(product)] = 0
    return product
