"""The learners that the model lab compares. Each gives a `Boosted`, so all predict, explain and save alike."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logit

from fairshot.stats import folds
from fairshot.stats.fitting import boosted
from fairshot.stats.fitting.boosted import Boosted, fit_boosted
from fairshot.stats.fitting.smooth import Factor, Smooth, Term

Floats = NDArray[np.float64]
Learner = Literal["default", "logistic", "gam", "lightgbm"]
LEARNERS: dict[Learner, str] = {
    "default": "Default",
    "logistic": "Logistic regression",
    "gam": "Spline GAM",
    "lightgbm": "LightGBM",
}

INNER_FOLDS = 3
_KNOT_QUANTILES = (0.02, 0.2, 0.4, 0.6, 0.8, 0.98)
_TREE_GRID = [
    {"num_leaves": leaves, "extra_trees": extra} for leaves, extra in itertools.product((4, 12), (False, True))
]
_TUNED = {"learning_rate": 0.06, "min_data_in_leaf": 30, "lambda_l2": 10}
_MOST_TREES, _PATIENCE = 800, 30


def learn(
    learner: Learner,
    features: pd.DataFrame,
    outcome: Floats,
    group: pd.Series,
    terms: Sequence[Term],
    signs: Mapping[str, int],
    pooled: Smooth | None = None,
) -> Boosted:
    """`terms` are the smooth part as an expert would write it, and `signs` the trees' monotone constraints.

    The default learner and its logistic part start from `pooled`, a fit to other data.
    """
    terms = [term for term in terms if all(factor.feature in features for factor in term)]
    if learner in ("default", "logistic"):
        return fit_boosted(features, outcome, terms, learner == "default", signs, pooled)
    if learner == "lightgbm":
        return _tuned_trees(features, outcome, group, signs)
    plain = [term for term in terms if len(term) == 1]
    return fit_boosted(features, outcome, [*plain, *spline_terms(features)], trees=False)


def plain_terms(features: pd.DataFrame) -> list[Term]:
    """For a table that nobody has written terms for: each number, its logarithm and its spline, and each level."""
    numbers = features.select_dtypes("number")
    return [
        *((Factor(name),) for name in numbers),
        *((Factor(name, "log"),) for name, column in numbers.items() if column.min() >= 0),
        *(
            (Factor(name, "is", level),)
            for name in features.columns.difference(numbers.columns)
            for level in features[name].dropna().unique()
        ),
    ]


def spline_terms(features: pd.DataFrame) -> list[Term]:
    """Cubic B-splines at each number's quantiles. The ridge pulls them to zero, which leaves the plain curve."""
    terms: list[Term] = []
    for name, column in features.select_dtypes("number").items():
        inner = np.unique(column.dropna().quantile(_KNOT_QUANTILES)) if column.count() else np.array([])
        if len(inner) >= 4:
            step = np.diff(inner).mean()
            knots = [*(inner[0] - step * np.array([2, 1])), *inner, *(inner[-1] + step * np.array([1, 2]))]
            terms += [
                (Factor(name, "bump", knots=tuple(map(float, knots[at : at + 5]))),) for at in range(len(knots) - 4)
            ]
    return terms


def inner_folds(group: pd.Series, count: int = INNER_FOLDS) -> NDArray[np.int64]:
    """Within training rows, and unrelated to the folds that chose them. With too few groups, rows are dealt singly."""
    codes, distinct = pd.factorize(
        group.map({name: folds.digest(f"inner {name}") for name in group.unique()}), sort=True
    )
    return np.asarray(codes if len(distinct) >= 2 * count else np.arange(len(group))) % count


def inner_log_odds(fit: Callable[[NDArray[np.bool_]], Boosted], features: pd.DataFrame, group: pd.Series) -> Floats:
    """Held-out predictions for training rows, on which a recalibration can be fitted."""
    fold, log_odds = inner_folds(group), np.empty(len(features))
    for number in range(INNER_FOLDS):
        log_odds[fold == number] = fit(fold != number).log_odds(features[fold == number])
    return log_odds


def _tuned_trees(features: pd.DataFrame, outcome: Floats, group: pd.Series, signs: Mapping[str, int]) -> Boosted:
    """A fifth of the training groups chooses the settings and the number of trees. Then all are fitted."""
    import lightgbm

    columns, start = boosted.tree_columns(features), float(logit(outcome.mean()))
    checked = inner_folds(group, 5) == 0

    def rows(chosen: NDArray[np.bool_]) -> lightgbm.Dataset:
        return lightgbm.Dataset(columns[chosen], outcome[chosen], init_score=np.full(chosen.sum(), start))

    tried = []
    for choice in _TREE_GRID:
        settings = boosted.tree_settings(columns, signs) | _TUNED | choice
        stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
        trial = lightgbm.train(settings, rows(~checked), _MOST_TREES, [rows(checked)], callbacks=[stop])
        tried.append((trial.best_score["valid_0"]["binary_logloss"], trial.best_iteration, settings))
    _, rounds, settings = min(tried, key=lambda trial: trial[0])
    trees = lightgbm.train(settings, rows(np.ones(len(outcome), dtype=bool)), max(round(1.1 * rounds), 1))
    return Boosted(Smooth(start, ()), trees.model_to_string(), float(outcome.mean()))
