"""From two sides' expected goals to scores: Poisson counts, with Dixon and Coles's few more 0-0s and 1-1s."""

import numpy as np
import pandas as pd
from scipy import special

from fairshot.methods.ratings.tracking import Floats

RESULTS = ["p_home", "p_draw", "p_away"]
MORE_DRAWS = 0.08  # minus their rho
_GOALS = np.arange(13)


def poisson(goals: np.ndarray, means: Floats) -> Floats:
    """The chance of each number of goals, in a row for each mean."""
    return np.asarray(np.exp(special.xlogy(goals, means[:, None]) - means[:, None] - special.gammaln(goals + 1)))


def chances(home: Floats, away: Floats) -> Floats:
    """By match, the home side's goals and the away side's."""
    ours, theirs = poisson(_GOALS, home), poisson(_GOALS, away)
    table = ours[:, :, None] * theirs[:, None, :]
    table[:, :2, :2] += MORE_DRAWS * table[:, 1:2, 1:2] * np.array([[1, -1], [-1, 1]])
    return np.asarray(table / table.sum(axis=(1, 2), keepdims=True))


def results(home: Floats, away: Floats) -> pd.DataFrame:
    table, margin = chances(home, away), np.sign(_GOALS[:, None] - _GOALS)
    return pd.DataFrame(
        {name: table[:, margin == sign].sum(axis=1) for name, sign in zip(RESULTS, (1, 0, -1), strict=True)}
    )


def drawn(home: Floats, away: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Scores with those chances: some 1-0s become 1-1, and as many 0-1s become 0-0."""
    ours, theirs = rng.poisson(home), rng.poisson(away)
    levelled = (ours + theirs == 1) & (rng.random(ours.shape) < MORE_DRAWS * np.where(ours == 1, away, home))
    return ours.astype(float), np.where(levelled, ours, theirs).astype(float)
