"""A player's or a team's value, with an interval from resampling their matches."""

import functools

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

LEAST_MATCHES = 5
_RESAMPLES = 2_000


def rates(value: pd.Series, exposure: pd.Series, who: pd.Series) -> pd.DataFrame:
    """`rate` = sum(value) / sum(exposure), from a row per match, with the 95% interval `low` to `high`.

    It is a studentised bootstrap. A few goals make most of a season's value, and the plain percentiles of so
    skewed a sum are too narrow. The fitted models are taken as given.
    """
    known = (exposure > 0) & value.notna()
    values, exposures = value[known].to_numpy(dtype=float), exposure[known].to_numpy(dtype=float)
    found = {name: _rate(values[at], exposures[at]) for name, at in who[known].groupby(who[known]).indices.items()}
    return pd.DataFrame(list(found.values()), list(found), ["rate", "low", "high"], dtype=float)


def _rate(value: NDArray[np.float64], exposure: NDArray[np.float64]) -> tuple[float, float, float]:
    matches, rate = len(value), float(value.sum() / exposure.sum())
    miss = value - rate * exposure
    if matches < LEAST_MATCHES or np.count_nonzero(value) < LEAST_MATCHES or not miss.any():
        return rate, np.nan, np.nan
    moments = np.column_stack([miss, exposure, miss**2, miss * exposure, exposure**2])
    missed, exposed, squares, products, exposed_squares = (_draws(matches) @ moments).T
    shift = missed / exposed
    spread = np.sqrt(np.maximum(squares - 2 * shift * products + shift**2 * exposed_squares, 1e-24))
    # A resample of a few matches can have next to no spread, so its pivot is held to twice Student's.
    widest = 2 * special.stdtrit(matches - 1, 0.975)
    above, below = np.clip(np.quantile(missed / spread, [0.975, 0.025]), -widest, widest)
    error = np.sqrt((miss**2).sum()) / exposure.sum()
    return rate, rate - above * error, rate - below * error


@functools.lru_cache(maxsize=128)
def _draws(matches: int) -> NDArray[np.float64]:
    """How often each match is drawn. The same for everyone, so nobody's interval depends on who else is listed."""
    return np.random.default_rng(0).multinomial(matches, np.full(matches, 1 / matches), _RESAMPLES).astype(float)
