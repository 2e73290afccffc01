"""The fitted adjustment: what an average team or player would have made of the same minutes and circumstances.

Dividing by the share of play assumes that counts grow in proportion to it, and they grow more slowly. Here a
Poisson regression learns the power, with log minutes as its offset.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from fairshot.stats import folds, rates

LEAST_GROUPS = 10
_LEAST_IN_A_SEASON = 5
# Prior standard deviations of effects on the log rate. Opponents are many and each is seen seldom, so they are shrunk.
_OPPONENT_SD, _WIDE_SD = 0.1, 2.0
_LEAST_EXPECTED = 0.5  # events
_ENOUGH_ROWS = 100  # to measure a dispersion within about 15%


def expected_counts(
    count: pd.Series, minutes: pd.Series, shares: pd.DataFrame, circumstances: pd.DataFrame, group: pd.Series
) -> pd.Series:
    """Out of fold: no row's expectation is learnt from its own `group`, a match or a team.

    `shares` are shares of play that gave the opportunity, each with a power of its own. `circumstances` are
    categories; one called `opponent` is shrunk. Rows without minutes or a share get no expectation, nor do those of
    a `season` with hardly any rows, and nor does anyone if there are too few groups.
    """
    known = (minutes > 0) & shares.notna().all(axis=1)
    if "season" in circumstances:
        known &= (
            group.where(known & (count >= 0)).groupby(circumstances["season"]).transform("nunique")
            >= _LEAST_IN_A_SEASON
        )
    learnable = known & (count >= 0)
    expected = pd.Series(np.nan, index=count.index)
    if group[learnable].nunique() < LEAST_GROUPS:
        return expected
    design = _design(shares[known], circumstances[known])
    fold, usable = folds.folds(group[known]).to_numpy(), learnable[known].to_numpy()
    made, played = count[known].to_numpy(), minutes[known].to_numpy()

    per_minute = np.full(len(made), np.nan)
    for number in np.unique(fold):
        train = usable & (fold != number)
        if made[train].sum() > 0:
            per_minute[fold == number] = _fit_rates(design[train], made[train], played[train], design[fold == number])
    expected[known] = per_minute * played
    return expected.mask(minutes == 0, 0.0)


def usual_possession(
    possession: pd.Series, minutes: pd.Series, team_season: pd.Series, match: pd.Series
) -> pd.Series | None:
    """Each team's possession over its season, or None if there are too few such teams to learn from.

    Teams that usually have the ball do not play like other teams on a day when they have it, so this gets its
    own power. With a handful of teams it would only be another name for the team.
    """
    matches = match.groupby(team_season).nunique()
    if (matches >= _LEAST_IN_A_SEASON).sum() < LEAST_GROUPS:
        return None
    weight = minutes.where(possession.notna())
    return (possession * weight).groupby(team_season).transform("sum") / weight.groupby(team_season).transform("sum")


def against_expected(observed: pd.Series, expected: pd.Series, spread: float) -> pd.DataFrame:
    """`adjusted` = observed / expected, with a 95% interval for a count whose dispersion is `spread`."""
    expected = expected.where(expected >= _LEAST_EXPECTED * np.nan_to_num(spread, nan=1))
    low, high = rates.poisson_limits(observed, spread)
    return pd.DataFrame({"adjusted": observed / expected, "low": low / expected, "high": high / expected})


def dispersion_of_totals(observed: pd.Series, expected: pd.Series, minutes: pd.Series, who: pd.Series) -> float:
    """An upper bound on the dispersion from match to match, which totals do not show.

    A total's scatter around its expectation is that noise plus real differences, and all of it is taken for noise.
    Real differences weigh least between two seasons of the same `who`, and among the rows with the fewest minutes.
    The scatter is itself an estimate, so the upper end of its one-sided 90% interval is taken.
    """
    rows = pd.DataFrame({"observed": observed, "expected": expected, "minutes": minutes, "who": who}).dropna()
    rows = rows[(rows["expected"] > 0) & (rows["observed"] >= 0)]
    own = rows.groupby("who")[["observed", "expected"]].transform("sum")
    if (spare := rows["who"].duplicated().sum()) >= _ENOUGH_ROWS:
        share = rows["expected"] / own["expected"]
        squares, poisson = (rows["observed"] - share * own["observed"]) ** 2, own["observed"] * share * (1 - share)
    else:
        rows = rows.nsmallest(max(_ENOUGH_ROWS, len(rows) // 2), "minutes", keep="all")
        squares, poisson, spare = (rows["observed"] - rows["expected"]) ** 2, rows["expected"], len(rows) - 1
    if spare < 2 or not poisson.sum() > 0:
        return np.nan
    return float(squares.sum() / poisson.sum() * spare / special.chdtri(spare, 0.9))


def _design(shares: pd.DataFrame, circumstances: pd.DataFrame) -> sparse.csr_array:
    """Each column times its prior's spread. Sparse, since every league and season brings its own opponents."""
    blocks = [sparse.csr_array(_WIDE_SD * np.log(shares.to_numpy() / 0.5))]
    for name, column in circumstances.items():
        codes, levels = pd.factorize(column, sort=True)
        rows = np.flatnonzero(codes >= 0)
        spread = np.full(len(rows), _OPPONENT_SD if name == "opponent" else _WIDE_SD)
        blocks.append(sparse.csr_array((spread, (rows, codes[rows])), shape=(len(codes), len(levels))))
    return sparse.hstack(blocks, format="csr")


def _fit_rates(
    design: sparse.csr_array, count: NDArray[np.float64], minutes: NDArray[np.float64], new: sparse.csr_array
) -> NDArray[np.float64]:
    """A Poisson fit of count / minutes, weighted by minutes, is the fit with an offset."""
    from sklearn.linear_model import PoissonRegressor

    # The ridge is a unit normal prior on the scaled columns. An overdispersed count is worth less against it.
    flat = minutes * count.sum() / minutes.sum()
    noise = ((count - flat) ** 2).sum() / flat.sum()
    model = PoissonRegressor(alpha=max(noise, 1e-3) / minutes.sum(), solver="newton-cholesky", tol=1e-6)
    return np.asarray(model.fit(design, count / minutes, sample_weight=minutes).predict(new))
