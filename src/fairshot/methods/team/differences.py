"""Where a few matches differ from a league's by more than chance, however many things were looked at."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

FALSE_ALARM_RATE = 0.10  # of teams that are just like the league, the share for which anything is found
DRAWS = 10_000
LEAST_EXPOSURE = 0.5
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Differences:
    # A row per column of the sums: `rate`, `league`, the range `low` to `high` of 95% of draws, `z`, and `p`, which
    # allows for all the rows.
    table: pd.DataFrame
    overlap: pd.DataFrame  # how the rows correlate across draws: near 1 if they count the same shots


def differences(sums: pd.DataFrame, exposures: pd.DataFrame, own: pd.Series, draws: int = DRAWS) -> Differences:
    """A permutation test of the rows marked `own` against as many drawn at random from all the rows.

    The statistic is (sum - rate * exposure) / sqrt(exposure), with the rate of all rows. Each column's two tails
    become p-values by rank, as xG is skewed, and Westfall and Young's step-down on the smallest of them adjusts for
    the number of columns.
    """
    x, e, chosen = sums.to_numpy(), exposures.to_numpy(), np.flatnonzero(own)
    rng = np.random.default_rng(0)
    rows = np.stack([chosen, *(rng.choice(len(x), len(chosen), replace=False) for _ in range(draws))])
    picks = sparse.csr_array(
        (np.ones(rows.size), rows.ravel(), np.arange(0, rows.size + 1, len(chosen))), shape=(len(rows), len(x))
    )
    total, time = pd.DataFrame(picks @ x), pd.DataFrame(picks @ e)
    time = time.where(time >= LEAST_EXPOSURE)
    pooled = (sums.sum() / exposures.sum()).to_numpy()
    score = ((total - time * pooled) / np.sqrt(time)).fillna(0.0).round(9)
    tails = np.minimum(score.rank(method="max"), score.rank(method="max", ascending=False)) / len(score)
    # From the statistic, so that the range is for as long a time in a game state as these matches had.
    low, high = (pooled + score.where(time.notna()).quantile(q) / np.sqrt(time.iloc[0]) for q in (0.025, 0.975))
    table = pd.DataFrame(
        {
            "rate": total.iloc[0] / time.iloc[0],
            "exposure": e[chosen].sum(axis=0),
            "league": (sums[~own].sum() / exposures[~own].sum()).to_numpy(),
            "low": low.clip(lower=0) - _ROUNDING,
            "high": high + _ROUNDING,
            "z": (score.iloc[0] / score.std()).fillna(0.0),
            "p": _step_down(tails.where(time.notna(), 1.0).to_numpy()),
        }
    )
    overlap = score.corr().fillna(0.0).set_axis(sums.columns).set_axis(sums.columns, axis=1)
    return Differences(table.set_axis(sums.columns), overlap)


def standing_out(compared: Differences, most: int, most_overlap: float = 0.6) -> pd.DataFrame:
    """The rows that are `clear`, then those that would be if taken alone. None mostly repeats an earlier one."""
    table = compared.table.assign(clear=compared.table["p"] <= FALSE_ALARM_RATE)
    odd = table[table["clear"] | (table["rate"] < table["low"]) | (table["rate"] > table["high"])]
    kept: list[tuple[str, ...]] = []
    for row in odd.assign(near=-odd["z"].abs()).sort_values(["p", "near"], kind="stable").index:
        if all(row[:-1] != other[:-1] and compared.overlap.at[row, other] < most_overlap for other in kept):
            kept.append(row)
    return odd.loc[kept[:most]]


def _step_down(p: NDArray[np.float64]) -> NDArray[np.float64]:
    """The first row is what was seen, and counts as one of the draws."""
    order = np.argsort(p[0], kind="stable")
    least_of_the_rest = np.minimum.accumulate(p[:, order[::-1]], axis=1)[:, ::-1]
    adjusted = np.maximum.accumulate((least_of_the_rest <= p[0, order]).mean(axis=0))
    return np.asarray(adjusted[np.argsort(order)])
