"""The meta-metrics of Franks et al.: discrimination, stability and independence."""

import numpy as np
import pandas as pd
from scipy import special

from fairshot.methods.validity.panel import Panel
from fairshot.methods.validity.repeatability import LEAST_PLAYERS

_RESAMPLES = 60
_LEAST_SIGNAL = 0.1  # under this, stability is noise over noise


def bootstrap_variance(panel: Panel) -> pd.DataFrame:
    """Of each unit's metric, when its own matches are resampled."""
    rng = np.random.default_rng(0)
    rows, centre = len(panel.unit), panel.rates()
    starts, sizes = panel.starts[panel.unit], panel.sizes[panel.unit]
    squares, draws = np.zeros_like(centre), np.zeros_like(centre)
    for _ in range(_RESAMPLES):
        weight = np.bincount(starts + (rng.random(rows) * sizes).astype(int), minlength=rows).astype(float)
        gap = panel.rates(weight) - centre
        squares, draws = squares + np.nan_to_num(gap) ** 2, draws + np.isfinite(gap)
    # Resampling n matches gives (n - 1) / n of the variance.
    unbias = panel.sizes / np.where(panel.sizes > 1, panel.sizes - 1, np.nan)
    return pd.DataFrame(unbias[:, None] * squares / np.where(draws > 0, draws, np.nan), columns=panel.metrics)


def discrimination_and_stability(panel: Panel) -> pd.DataFrame:
    """Discrimination is 1 - BV / SV, and stability 1 - (WV - BV) / (TV - BV), each kept between 0 and 1.

    BV is the mean bootstrap variance of a season, SV the variance across players in a season, WV a player's
    variance across seasons, and TV the variance over all seasons of the players who have several.
    """
    noise = bootstrap_variance(panel)
    rates = pd.DataFrame(panel.rates(), columns=panel.metrics).where(noise.notna())
    by_period = rates.groupby(panel.period)
    between = (by_period.var() * (by_period.count() - 1)).sum() / (by_period.count() - 1).clip(lower=0).sum()
    discrimination = (1 - noise.mean() / between.where(between > 0)).clip(0, 1).where(rates.count() >= LEAST_PLAYERS)

    again = rates.groupby(panel.player).transform("count") > 1
    rates, noise = rates.where(again), noise.where(again)
    within = rates.groupby(panel.player).var()
    stability = 1 - (within.mean() - noise.groupby(panel.player).mean().mean()) / (rates.var() - noise.mean())
    telling = (within.count() >= LEAST_PLAYERS) & (1 - noise.mean() / rates.var() >= _LEAST_SIGNAL)
    return pd.DataFrame({"discrimination": discrimination, "stability": stability.clip(0, 1).where(telling)})


def independence(rates: pd.DataFrame, of: list[str]) -> pd.Series:
    """1 - R² of each metric on the others among `of`, in a Gaussian copula: the share of it that is new.

    It is adjusted for the number of others, and missing where there are too few players for that many.
    """
    shares = pd.Series(np.nan, rates.columns)
    usable = [name for name in of if rates[name].count() >= LEAST_PLAYERS]
    for name in rates:
        others = [other for other in usable if other != name]
        ranks = rates[[name, *others]].dropna().rank()
        spare = len(ranks) - len(others) - 1
        if others and spare >= LEAST_PLAYERS and ranks[name].nunique() > 1:
            scores = special.ndtri(ranks.to_numpy() / (len(ranks) + 1))
            scores -= scores.mean(axis=0)
            left = scores[:, 0] - scores[:, 1:] @ np.linalg.lstsq(scores[:, 1:], scores[:, 0])[0]
            shares[name] = min(left @ left / spare / scores[:, 0].var(ddof=1), 1)
    return shares
