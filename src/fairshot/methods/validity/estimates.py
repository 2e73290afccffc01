"""Any metric's value for a player or a group, with an interval from how much it varies between matches."""

import numpy as np
import pandas as pd

from fairshot.stats import rates


def estimates(value: pd.Series, exposure: pd.Series, who: pd.Series) -> pd.DataFrame:
    """`value`, `low` and `high` of sum(value) / sum(exposure), from a row per match.

    The noise is pooled over everyone, or a player who never scored would seem certain never to. Sums that cannot
    be negative get a Poisson interval scaled to that noise, and others a normal one.
    """
    rows = pd.DataFrame({"value": value, "exposure": exposure})[(exposure > 0) & value.notna()]
    who = who[rows.index]
    sums = rows.groupby(who).sum()
    rate = sums["value"] / sums["exposure"]
    if (rows["value"] >= 0).all():
        spread = rates.dispersion(rows["value"], rows["exposure"], who, rows.index.to_series())
        low, high = rates.poisson_limits(sums["value"], spread)
        return pd.DataFrame({"value": rate, "low": low / sums["exposure"], "high": high / sums["exposure"]})
    misses = (rows["value"] - rows["exposure"] * rate[who].to_numpy()) ** 2 / rows["exposure"]
    spare = len(rows) - len(sums)
    margin = 1.96 * np.sqrt((misses.sum() / spare if spare >= rates.LEAST_SPARE_ROWS else np.nan) / sums["exposure"])
    return pd.DataFrame({"value": rate, "low": rate - margin, "high": rate + margin})
