"""A player's or a team's value, with an interval from resampling their matches."""

import functools

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

LEAST_MATCHES = 5
_RESAMPLES, _POOLED_MATCHES = 2_000, 8


def rates(value: pd.Series, exposure: pd.Series, who: pd.Series, only: str | None = None) -> pd.DataFrame:
    """`rate` = sum(value) / sum(exposure), from a row per match, with the 95% interval `low` to `high`.

    It is a studentised bootstrap, since a few goals make most of a season's value and skew it. No resample can show
    a goal that never came, so the interval is at least Student's, with a few matches of everyone's noise mixed in.
    The fitted models are taken as given.
    """
    known = (exposure > 0) & value.notna()
    values, exposures = value[known].to_numpy(dtype=float), exposure[known].to_numpy(dtype=float)
    own = {name: (values[at], exposures[at]) for name, at in who[known].groupby(who[known]).indices.items()}
    noise = {
        name: ((v - e * v.sum() / e.sum()) ** 2 / e).sum() / (len(v) - 1)
        for name, (v, e) in own.items()
        if np.count_nonzero(v) >= LEAST_MATCHES
    }
    usual = np.average(list(noise.values()), weights=[own[name][1].sum() for name in noise]) if noise else np.nan
    by_name = {name: _rate(v, e, noise.get(name, 0), usual) for name, (v, e) in own.items() if only in (None, name)}
    return pd.DataFrame(list(by_name.values()), list(by_name), ["rate", "low", "high"], dtype=float)


def _rate(value: Floats, exposure: Floats, noise: float, usual: float) -> tuple[float, float, float]:
    """`noise` is the variance in a unit of exposure, and `usual` is everyone's."""
    matches, rate = len(value), float(value.sum() / exposure.sum())
    if not noise:
        return rate, np.nan, np.nan
    order = np.lexsort((exposure, value))
    value, exposure = value[order], exposure[order]
    miss, student = value - rate * exposure, special.stdtrit(matches - 1, 0.975)
    moments = np.column_stack([miss, exposure, miss**2, miss * exposure, exposure**2])
    missed, exposed, squares, products, exposed_squares = (_draws(matches) @ moments).T
    shift = missed / exposed
    spread = np.sqrt(np.maximum(squares - 2 * shift * products + shift**2 * exposed_squares, 1e-24))
    # A resample of a few matches can have next to no spread, so its pivot is held to twice Student's.
    above, below = np.clip(np.quantile(missed / spread, [0.975, 0.025]), -2 * student, 2 * student)
    error = np.sqrt((miss**2).sum()) / exposure.sum()
    least = student * np.sqrt(np.average([noise, usual], weights=[matches, _POOLED_MATCHES]) / exposure.sum())
    return rate, rate - max(above * error, least), rate + max(-below * error, least)


@functools.lru_cache(maxsize=128)
def _draws(matches: int) -> Floats:
    """How often each match is drawn. The same for everyone, so no interval depends on the order of the rows."""
    return np.random.default_rng(0).multinomial(matches, np.full(matches, 1 / matches), _RESAMPLES).astype(float)
