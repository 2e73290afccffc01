"""How an xG model is to be made: its learner, its features, the shots that it models, and its recalibration."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot.methods.xg.bayes import design, priors
from fairshot.methods.xg.bayes.priors import Prior
from fairshot.methods.xg.features import LEVELS, NAMES, OPTIONAL_TERMS, TERMS, TREE_SIGNS
from fairshot.stats.fitting import learners
from fairshot.stats.fitting.boosted import Boosted
from fairshot.stats.fitting.learners import Learner
from fairshot.stats.fitting.smooth import Smooth
from fairshot.stats.recalibration import Method, Subgroup, fit_recalibration

_DISTANCES = (0, 6, 11, 16.5, 25, 200)
# Of the shot alone. A model that knew who shoots a lot would absorb the skill that rGAX measures.
SHOT_SUBGROUPS = (
    *(Subgroup("body_part", level.capitalize(), level) for level in LEVELS["body_part"]),
    *(
        Subgroup("distance_m", f"{near:g} to {far:g} m" if far < 200 else f"Over {near:g} m", None, near, far)
        for near, far in pairwise(_DISTANCES)
    ),
    *(Subgroup("situation", level.replace("_", " ").capitalize(), level) for level in LEVELS["situation"]),
)


@dataclass(frozen=True)
class Recipe:
    learner: Learner = "default"
    features: tuple[str, ...] = tuple(NAMES)
    situations: tuple[str, ...] = ()  # empty is all
    monotone: bool = True
    recalibration: Method | None = None
    prior: Prior | None = None  # with one, it is the Bayesian model's fixed effects, at their posterior mode

    def models(self, shots: pd.DataFrame) -> pd.Series:
        """A shot whose situation is not recorded counts as open play."""
        return shots["situation"].astype("str").fillna("open_play").isin(self.situations) | (not self.situations)

    def fit(
        self, features: pd.DataFrame, goal: NDArray[np.float64], match: pd.Series, pooled: Smooth | None = None
    ) -> Boosted:
        """Whatever is tuned or recalibrated is so on these rows alone. `pooled` is a fit to other matches."""
        if self.prior:
            effects = priors.mode(design.matrix(features, self.prior.features), goal, self.prior)[0]
            return design.as_model(self.prior.features, effects, goal)
        plain = replace(self, recalibration=None)
        if self.recalibration is None:
            signs, terms = TREE_SIGNS if self.monotone else {}, (*TERMS, *OPTIONAL_TERMS)
            return learners.learn(self.learner, features[list(self.features)], goal, match, terms, signs, pooled)
        held_out = plain.inner_log_odds(features, goal, match, pooled)
        return replace(
            plain.fit(features, goal, match, pooled),
            recalibration=fit_recalibration(self.recalibration, held_out, goal, features, SHOT_SUBGROUPS),
        )

    def inner_log_odds(
        self, features: pd.DataFrame, goal: NDArray[np.float64], match: pd.Series, pooled: Smooth | None = None
    ) -> NDArray[np.float64]:
        return learners.inner_log_odds(
            lambda rows: self.fit(features[rows], goal[rows], match[rows], pooled), features, match
        )
