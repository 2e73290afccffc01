"""Fairshot's xG model as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from fairshot import pitch, tables
from fairshot.methods.xg import features
from fairshot.methods.xg.model import PENALTY_XG
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats.fitting import learners
from fairshot.stats.fitting.learners import Learner

_READ = ("x", "y", "assist_x", "assist_y", *features.RECORDED, *features.LEVELS)
_STRAY_SHOTS = 3
_WORDS = features.LEVELS | {"body_part": tables.BODY_PARTS, "situation": tables.SITUATIONS}


class XGClassifier(ClassifierMixin, BaseEstimator):
    """A smooth logistic regression with small monotone trees on top, as the app's first step.

    It learns from your rows alone: no reference model, pocket or provider's xG enters it.

    `X` is a data frame of shots, such as `dataset.shots`: `x` and `y` in metres on 105 x 68, attacking towards
    x = 105, and whichever of that table's other columns you have. Only what is known when the ball is struck is read,
    so outcomes and ids may stay in. `y` is 1 for a goal. Penalties are not learnt from, and all get one rate.

    Any other `X` is taken as numeric features of your own, for the same learner.

    Like any estimator it will score the rows that it was fitted on. For held-out xG use `cross_val_predict` with
    `GroupKFold` on `match_id`, or `fairshot.explain`.
    """

    def __init__(self, learner: Learner = "default", monotone: bool = True) -> None:
        self.learner, self.monotone = learner, monotone

    def fit(self, X: Any, y: ArrayLike) -> Self:
        if self.learner not in learners.LEARNERS:
            raise ValueError(f"learner must be one of {', '.join(learners.LEARNERS)}, not {self.learner}.")
        self.of_shots_ = isinstance(X, pd.DataFrame) and {"x", "y"} <= set(X)
        if self.of_shots_:
            check_consistent_length(X, y := column_or_1d(y, warn=True))
        else:
            _, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, goal = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            classes = "one class" if len(self.classes_) == 1 else f"{len(self.classes_)} classes"
            raise ValueError(f"Only binary classification is supported, and y has {classes}.")
        if self.of_shots_:
            if set(self.classes_) != {0, 1}:  # or "goal" would sort before "miss", and xG be the chance of missing
                raise ValueError(
                    f"y must be 1 for a goal and 0 otherwise, not {' and '.join(map(str, self.classes_))}."
                )
            self.columns_ = [name for name in (*_READ, *features.FROM_FRAMES) if name in X and X[name].notna().any()]
        known, taught = self._features(X), ~self._penalties(X)
        match = pd.Series(np.asarray(X["match_id"]) if self.of_shots_ and "match_id" in X else known.index).astype(
            "str"
        )
        rows = known[taught], goal[taught].astype(float), match[taught]
        if self.of_shots_:
            self.model_ = Recipe(self.learner, monotone=self.monotone).fit(*rows)
        else:
            self.model_ = learners.learn(self.learner, *rows, learners.plain_terms(known), {})
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The log-odds of a goal."""
        check_is_fitted(self)
        return np.where(self._penalties(X), logit(PENALTY_XG), self.model_.log_odds(self._features(X)))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The second column is xG."""
        return np.asarray(expit(np.outer(self.decision_function(X), [-1, 1])))

    def predict(self, X: Any) -> NDArray[Any]:
        likelier = (self.decision_function(X) > 0).astype(int)
        return np.asarray(self.classes_[likelier])

    def explain(self, X: Any) -> pd.DataFrame:
        """A SHAP value for each feature, and `base`. A row adds up to its `decision_function`."""
        check_is_fitted(self)
        values, penalties = self.model_.explain(self._features(X)), self._penalties(X)
        values.loc[penalties] = 0.0
        values.loc[penalties, "base"] = logit(PENALTY_XG)
        return values.set_axis(X.index) if isinstance(X, pd.DataFrame) else values

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class, tags.input_tags.allow_nan = False, True
        return tags

    def _penalties(self, X: Any) -> NDArray[np.bool_]:
        named = self.of_shots_ and "situation" in X
        return np.asarray(X["situation"] == "penalty") if named else np.zeros(len(np.asarray(X)), dtype=bool)

    def _features(self, X: Any) -> pd.DataFrame:
        if not self.of_shots_:
            numbers = validate_data(self, X, reset=False, dtype=float, ensure_all_finite="allow-nan")
            return pd.DataFrame(numbers).add_prefix("x")
        if not isinstance(X, pd.DataFrame) or not {"x", "y"} <= set(X):
            raise ValueError("It was fitted on shots, so X must be a data frame with x and y.")
        if lacking := [name for name in self.columns_ if name not in X]:
            raise ValueError(
                f"It was fitted with {', '.join(lacking)}, which X lacks. Fit it without, or give NaN for unknown."
            )
        given = X.reset_index(drop=True).reindex(columns=[*_READ, *features.FROM_FRAMES])
        shots = given.astype({name: "str" if name in _WORDS else float for name in given})
        for name, size in (("x", pitch.LENGTH_M), ("y", pitch.WIDTH_M)):
            for wrong in shots.loc[~shots[name].between(0, size) & ~self._penalties(X), name]:
                raise ValueError(
                    f"{name} must be in metres, from 0 to {size:g}, not {wrong}. Leave out unplaced shots."
                )
        if len(shots) and shots["x"].max() <= 1:
            raise ValueError("x must be in metres, and none is above 1.")
        own_third, middle_third, _ = np.histogram(shots["x"].dropna(), 3, (0, pitch.LENGTH_M))[0]
        if own_third > 2 * middle_third + _STRAY_SHOTS:  # an even grid of places passes
            raise ValueError(f"Every shot must attack towards x = 105, and {own_third:,} have x under 35. Turn them.")
        for name, words in _WORDS.items():
            for wrong in set(shots[name].dropna()) - set(words):
                raise ValueError(f"{name} must be one of {', '.join(words)}, not {wrong}.")
        no_frames = tables.SCHEMAS["freeze_frames"].empty_table().to_pandas()
        known = features.shot_features(shots.assign(shot_id=shots.index.astype("str")), no_frames)
        return known.assign(**shots[list(features.FROM_FRAMES)])
