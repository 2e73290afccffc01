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
# With this much variance a count's skewness is under 0.08, and the exact distribution would only cost time.
_NORMAL_FROM_VARIANCE = 150

Floats = NDArray[np.float64]


class Alternative(StrEnum):
    EITHER = "two-sided"
    ABOVE = "greater"
    BELOW = "less"


def goal_intervals(
    chances: Sequence[Floats],
    excess: Floats,
    blur_sd: Floats,
    alternative: Alternative = Alternative.EITHER,
    normal_from: float = _NORMAL_FROM_VARIANCE,
) -> pd.DataFrame:
    """`low`, `high` and `p` for each player, given their shots' chances and their estimated goals above those.

    With E the sum of the chances, G = E + excess, and P_j(t) the chance of j goals under a skill of t in log-odds,
    U(t) = sum P_j(t) Phi((j - G) / s) and L(t) = 1 - U(t). The p-value is 2 min(U(0), L(0)). The limits are the t
    at which U and L are 2.5%, turned into goals: sum j P_j(t) - E. A one-sided test puts all 5% in one tail, and
    its other limit is the most or the fewest goals possible.

    G is kept to the goals that are possible. The correction in an estimate can take it below zero, and no goals
    would then count as stronger evidence than the chance of no goals allows.
    """
    sizes = np.array([len(shots) for shots in chances], dtype=int)
    expected = np.array([shots.sum() for shots in chances])
    excess = np.clip(excess, -expected, sizes - expected)
    limits = np.empty((len(sizes), 3))
    variance = np.array([shots @ (1 - shots) for shots in chances])
    normal = variance >= normal_from
    limits[normal] = _normal_intervals(excess, np.sqrt(variance + blur_sd**2), alternative)[normal]
    limits[normal, :2] = limits[normal, :2].clip(-expected[normal, None], (sizes - expected)[normal, None])
    alike = np.ceil(np.log2(sizes))  # players with about as many shots share one padded array
    for size in np.unique(alike[~normal]):
        players = np.flatnonzero((alike == size) & ~normal)
        padded = np.zeros((len(players), sizes[players].max()))
        for row, player in enumerate(players.tolist()):
            padded[row, : sizes[player]] = chances[player]
        limits[players] = _invert(padded, excess[players], blur_sd[players], alternative)
    return pd.DataFrame(limits, columns=["low", "high", "p"])


def _normal_intervals(estimate: Floats, sd: Floats, alternative: Alternative = Alternative.EITHER) -> Floats:
    """Columns of low, high and p."""
    z, endless = estimate / sd, np.full(len(estimate), np.inf)
    if alternative == Alternative.ABOVE:
        return np.column_stack([estimate + special.ndtri(ALPHA) * sd, endless, special.ndtr(-z)])
    if alternative == Alternative.BELOW:
        return np.column_stack([-endless, estimate - special.ndtri(ALPHA) * sd, special.ndtr(z)])
    margin = -special.ndtri(ALPHA / 2) * sd
    return np.column_stack([estimate - margin, estimate + margin, 2 * special.ndtr(-np.abs(z))])


def plain_intervals(outcome: pd.Series, chance: pd.Series, group: pd.Series) -> pd.DataFrame:
    """By group: `value`, goals less their chances, with `low` and `high`, taking the chances as right."""
    excess = (outcome - chance).groupby(group).sum()
    chances = [own.to_numpy() for _, own in chance.groupby(group)]
    limits = goal_intervals(chances, excess.to_numpy(), np.full(len(excess), np.sqrt(ROUNDING_VARIANCE)))
    return limits.set_axis(excess.index).assign(value=excess)[["value", "low", "high"]]


def luck_band(chances: Floats) -> tuple[Floats, Floats]:
    """After each shot, the fewest and the most goals that an average finisher has, at least 95 times in 100."""
    distribution, band = np.ones(1), np.empty((2, len(chances)))
    for shot, chance in enumerate(chances):
        distribution = np.convolve(distribution, [1 - chance, chance])
        band[:, shot] = np.searchsorted(distribution.cumsum(), [ALPHA / 2, 1 - ALPHA / 2])
    return band[0], band[1]


def log_poisson_binomial(chances: Floats, most: int | None = None) -> Floats:
    """Row by row, the log of the chance of 0, 1, 2, ... goals from independent shots, up to `most` goals."""
    players, shots = chances.shape
    most = shots if most is None else min(most, shots)
    log_p = np.full((players, most + 1), -np.inf)
    log_p[:, 0] = 0
    with np.errstate(divide="ignore"):
        scores, misses = np.log(chances), np.log1p(-chances)
    for shot in range(shots):
        top = min(shot + 1, most)
        scored = log_p[:, :top] + scores[:, [shot]]
        log_p[:, : top + 1] += misses[:, [shot]]
        log_p[:, 1 : top + 1] = np.logaddexp(log_p[:, 1 : top + 1], scored)
    return log_p


def _invert(chances: Floats, excess: Floats, blur_sd: Floats, alternative: Alternative) -> Floats:
    expected = chances.sum(axis=1)
    reached = expected + np.maximum(excess, 0)
    log_p = log_poisson_binomial(chances, int((reached + 12 * np.sqrt(reached + blur_sd**2)).max()) + 30)
    goals = np.arange(log_p.shape[1], dtype=float)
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
