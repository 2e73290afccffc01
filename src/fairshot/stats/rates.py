"""Counts per exposure that vary more than Poisson counts do."""

import numpy as np
import pandas as pd
from scipy import special

LEAST_SPARE_ROWS = 10


def dispersion(observed: pd.Series, expected: pd.Series, unit: pd.Series, match: pd.Series) -> float:
    """How much more than a Poisson count one team's or player's count varies from match to match.

    It is Pearson's statistic around each unit's own level, so real differences between units are not noise.
    """
    games = pd.DataFrame({"observed": observed, "expected": expected}).dropna().groupby([unit, match]).sum()
    totals = games.groupby(level=0).transform("sum")
    fitted = games["expected"] * totals["observed"] / totals["expected"]
    used = games[fitted > 0]
    spare = len(used) - used.index.get_level_values(0).nunique()
    if spare < LEAST_SPARE_ROWS:
        return np.nan
    return float(((used["observed"] - fitted[used.index]) ** 2 / fitted[used.index]).sum() / spare)


def poisson_limits(observed: pd.Series, spread: float) -> tuple[pd.Series, pd.Series]:
    """The exact 95% limits for observed / `spread` Poisson events, back on the scale of `observed`."""
    events = observed / spread if spread > 0 else observed * np.nan
    return spread * special.gammaincinv(events, 0.025).mask(events == 0, 0.0), spread * special.gammaincinv(
        events + 1, 0.975
    )
