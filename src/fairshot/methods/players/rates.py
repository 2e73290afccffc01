"""Players' rates on many measures at once: their noise, how far to believe them, and where they stand."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from fairshot.methods.players import peers

_LEAST_SPARE_ROWS = 10


@dataclass(frozen=True)
class Rates:
    """Each has a row for each player and a column for each measure."""

    sums: pd.DataFrame
    exposure: pd.DataFrame
    spread: pd.DataFrame  # how much more than a Poisson count the sums vary from match to match, in their position

    @property
    def value(self) -> pd.DataFrame:
        return self.sums / self.exposure.where(self.exposure > 0)

    def limits(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """95%, as `stats.rates.poisson_limits`."""
        events, unit = self.sums / self.spread, self.spread / self.exposure.where(self.exposure > 0)
        return special.gammaincinv(events, 0.025).mask(events == 0, 0.0) * unit, special.gammaincinv(
            events + 1, 0.975
        ) * unit

    def usual(self, position: pd.Series, regular: pd.Series) -> pd.DataFrame:
        """The pooled rate of the regulars in each player's position."""
        sums, exposure = (
            it.mul(regular, axis=0).groupby(position).transform("sum") for it in (self.sums, self.exposure)
        )
        return sums / exposure.where(exposure > 0)

    def noise(self, usual: pd.DataFrame) -> pd.DataFrame:
        """The variance of each rate, were the player an ordinary one."""
        return self.spread * usual / self.exposure.where(self.exposure > 0)

    def p_values(self, usual: pd.DataFrame) -> pd.DataFrame:
        """Two-sided, against the usual rate."""
        events, due = self.sums / self.spread, usual * self.exposure.where(self.exposure > 0) / self.spread
        more = special.gammainc(events, due).mask(events == 0, 1.0)
        return (2 * np.minimum(more, special.gammaincc(events + 1, due))).clip(upper=1)


def rates(sums: pd.DataFrame, exposure: pd.DataFrame, player: pd.Series, position: pd.Series) -> Rates:
    """From a row for each player and match. `position` is by player.

    The spread is a ratio of two sums over the position, since Pearson's statistic falls short for rare events.
    """
    known = sums.notna() & (exposure > 0)
    sums, exposure = sums.where(known), exposure.where(known)
    totals, exposures = sums.groupby(player).sum(min_count=1), exposure.groupby(player).sum(min_count=1)
    share = exposure / exposures.reindex(player).set_axis(sums.index)
    fitted = share * totals.reindex(player).set_axis(sums.index)
    seen, due, rows = (
        it.groupby(player.map(position)).sum().reindex(position[totals.index]).set_axis(totals.index)
        for it in ((sums - fitted) ** 2, fitted * (1 - share), (fitted > 0) * (1 - share))
    )
    return Rates(totals, exposures, (seen / due).where((rows >= _LEAST_SPARE_ROWS) & (seen > 0)))


def with_the_ball_allowed_for(
    sums: pd.Series, minutes: pd.Series, without_ball: pd.Series, position: pd.Series
) -> pd.Series:
    """Minutes, scaled by (share of play without the ball / a half) to the power at which this count grows with it.

    The power comes from a Poisson regression with a level for each position, and is kept between 0 and 1.
    """
    known = sums.notna() & (minutes > 0)
    x, power, group = (
        np.log(2 * without_ball.clip(0.1, 0.9)),
        0.0,
        pd.factorize(position[known], use_na_sentinel=False)[0],
    )
    y, z, time = (it[known].to_numpy(float) for it in (sums, x, minutes))
    for _ in range(5):
        weight = time * np.exp(power * z)
        fitted = weight * (np.bincount(group, y) / np.bincount(group, weight))[group]
        centred = z - (np.bincount(group, weight * z) / np.bincount(group, weight))[group]
        power = float(np.clip(power + (y - fitted) @ centred / max(fitted @ centred**2, 1e-9), 0, 1))
    return minutes * np.exp(power * x)


def variance_of(low: pd.Series, high: pd.Series) -> pd.Series:
    """Of an estimate with this 95% interval."""
    return ((high - low) / (2 * special.ndtri(0.975))) ** 2


def as_if_usual(noise: pd.DataFrame, sample: pd.Series, position: pd.Series, regular: pd.Series) -> pd.DataFrame:
    """The noise of the position's regulars, at each player's sample. A player's own is smaller for having done less."""
    return (
        noise.mul(sample, axis=0)[regular].reindex(noise.index).groupby(position).transform("mean").div(sample, axis=0)
    )


def shrunk(values: pd.DataFrame, noise: pd.DataFrame, position: pd.Series, regular: pd.Series) -> pd.DataFrame:
    """Each value, drawn towards its position's mean by the share of its variance that is noise (empirical Bayes)."""

    def among_regulars(table: pd.DataFrame, how: str) -> pd.DataFrame:
        return table[regular].reindex(table.index).groupby(position).transform(how)

    mean, spread = among_regulars(values, "mean"), among_regulars(values, "var")
    signal = (spread - among_regulars(noise, "mean")).clip(lower=0)
    return mean + (values - mean) * (signal / (signal + noise)).mask(noise == 0, 1.0)


def percentiles(values: pd.DataFrame, position: pd.Series, regular: pd.Series) -> pd.DataFrame:
    """Among the regulars of each position. Missing where those are too few."""
    placed = [peers.among(own, own[regular[own.index]]) for _, own in values.round(12).groupby(position)]
    return pd.concat([values[:0], *placed]).reindex(values.index)
