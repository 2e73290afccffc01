"""How often one team or player does something, against the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from fairshot.stats import rates


@dataclass(frozen=True)
class Rates:
    """Per unit of exposure, with 95% intervals. What cannot be told is missing."""

    own: tuple[float, float, float]  # the rate and its limits
    others: float
    ratio: tuple[float, float]  # the limits of own / others
    by_unit: pd.DataFrame  # `count`, `exposure`, `value`, `low` and `high`


def compared(rows: pd.DataFrame) -> Rates:
    """From a row for each `unit` in each match: `count`, `exposure`, and whether it is `own` or one of the `others`.

    Counts are taken as Poisson, with as much more spread as units show from match to match, and never less. Given both
    counts, the own one is then binomial, which gives the ratio's limits.
    """
    rows = rows[rows["exposure"] > 0]
    spread = np.maximum(rates.dispersion(rows["count"], rows["exposure"], rows["unit"], rows["match"]), 1.0)

    def with_limits(sums: pd.DataFrame) -> pd.DataFrame:
        low, high = rates.poisson_limits(sums["count"], spread)
        return sums.join(pd.DataFrame({"value": sums["count"], "low": low, "high": high}).div(sums["exposure"], axis=0))

    sums = pd.DataFrame({side: rows.loc[rows[side], ["count", "exposure"]].sum() for side in ("own", "others")}).T
    both, (own, others) = with_limits(sums), sums["count"] / spread
    with np.errstate(divide="ignore", invalid="ignore"):
        low = special.betaincinv(own, others + 1, 0.025) if own else 0.0
        high = special.betaincinv(own + 1, others, 0.975) if others else 1.0
        share = np.array([low, high]) + 0 * spread
        ratio = share / (1 - share) * np.divide(*sums["exposure"][::-1])
    shown = rows[rows["own"] | rows["others"]]
    return Rates(
        tuple(both.loc["own", ["value", "low", "high"]]),
        both.loc["others", "value"],
        (ratio[0], ratio[1]),
        with_limits(shown.groupby("unit")[["count", "exposure"]].sum()),
    )
