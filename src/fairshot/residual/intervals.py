"""Intervals for goals above expectation, by inverting the player's own distribution of goals.

Goals are rare, so normal tails call too many players good and too few bad. This uses the exact distribution.
"""

from collections.abc import Callable, Sequence
from enum import StrEnum

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

ALPHA = 0.05
ROUNDING_VARIANCE = 1 / 12  # the least blur: that of a count rounded to whole goals
_SKILL_BOUND = 30.0
_BISECTIONS = 40

Floats = NDArray[np.float64]


class Alternative(StrEnum):
    EITHER = "two-sided"
    ABOVE = "greater"
    BELOW = "less"


def goal_intervals(
    chances: Sequence[Floats], excess: Floats, blur_sd: Floats, alternative: Alternative = Alternative.EITHER
) -> pd.DataFrame:
    """`low`, `high` and `p` for each player, given their shots' chances and their estimated goals above those.

    With E the sum of the chances, G = E + excess, and P_j(t) the chance of j goals under a skill of t in log-odds,
    U(t) = sum P_j(t) Phi((j - G) / s) and L(t) = 1 - U(t). The p-value is 2 min(U(0), L(0)). The limits are the t
    at which U and L are 2.5%, turned into goals: sum j P_j(t) - E. A one-sided test puts all 5% in one tail, and
    its other limit is the most or the fewest goals possible.
    """
    sizes = np.array([len(shots) for shots in chances], dtype=int)
    found = np.empty((len(sizes), 3))
    alike = np.ceil(np.log2(sizes))  # players with about as many shots share one padded array
    for size in np.unique(alike):
        players = np.flatnonzero(alike == size)
        padded = np.zeros((len(players), sizes[players].max()))
        for row, player in enumerate(players.tolist()):
            padded[row, : sizes[player]] = chances[player]
        found[players] = _invert(padded, excess[players], blur_sd[players], alternative)
    return pd.DataFrame(found, columns=["low", "high", "p"])


def plain_intervals(outcome: pd.Series, chance: pd.Series, group: pd.Series) -> pd.DataFrame:
    """By group: `value`, goals less their chances, with `low` and `high`, taking the chances as right."""
    excess = (outcome - chance).groupby(group).sum()
    chances = [own.to_numpy() for _, own in chance.groupby(group)]
    limits = goal_intervals(chances, excess.to_numpy(), np.full(len(excess), np.sqrt(ROUNDING_VARIANCE)))
    return limits.set_axis(excess.index).assign(value=excess)[["value", "low", "high"]]


def log_poisson_binomial(chances: Floats) -> Floats:
    """Row by row, the log of the chance of 0, 1, 2, ... goals from independent shots."""
    players, shots = chances.shape
    log_p = np.full((players, shots + 1), -np.inf)
    log_p[:, 0] = 0
    with np.errstate(divide="ignore"):
        scores, misses = np.log(chances), np.log1p(-chances)
    for shot in range(shots):
        scored = log_p[:, : shot + 1] + scores[:, [shot]]
        log_p[:, : shot + 1] += misses[:, [shot]]
        log_p[:, 1 : shot + 2] = np.logaddexp(log_p[:, 1 : shot + 2], scored)
    return log_p


def _invert(chances: Floats, excess: Floats, blur_sd: Floats, alternative: Alternative) -> Floats:
    log_p = log_poisson_binomial(chances)
    goals = np.arange(log_p.shape[1], dtype=float)
    expected = chances.sum(axis=1)
    gap = (goals - (expected + excess)[:, None]) / blur_sd[:, None]
    above, below = special.ndtr(gap), special.ndtr(-gap)

    def under(skill: Floats, of: Floats) -> Floats:
        return np.asarray((special.softmax(log_p + skill[:, None] * goals, axis=1) * of).sum(axis=1))

    def limit(upper_tail: float) -> Floats:
        skill = _bisect(lambda t: under(t, above) - upper_tail, len(chances))
        return np.asarray(under(skill, goals) - expected)

    no_skill = np.zeros(len(chances))
    upper, lower = under(no_skill, above), under(no_skill, below)
    if alternative == Alternative.ABOVE:
        return np.column_stack([limit(ALPHA), (chances > 0).sum(axis=1) - expected, upper])
    if alternative == Alternative.BELOW:
        return np.column_stack([-expected, limit(1 - ALPHA), lower])
    return np.column_stack([limit(ALPHA / 2), limit(1 - ALPHA / 2), np.minimum(2 * np.minimum(upper, lower), 1)])


def _bisect(rising: Callable[[Floats], Floats], size: int) -> Floats:
    """Each element's root, or the nearer bound where it has none."""
    low, high = np.full(size, -_SKILL_BOUND), np.full(size, _SKILL_BOUND)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        past = rising(middle) > 0
        low, high = np.where(past, low, middle), np.where(past, middle, high)
    return (low + high) / 2
