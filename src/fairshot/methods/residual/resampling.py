"""Intervals for a sum of skewed residuals, from the residuals' own distribution."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairshot.methods.residual.intervals import ALPHA, Floats

_SCALES = 6  # an actor's rows are pooled into this many sizes
_SHAPE_BINS = 2_000
_STEPS_PER_SD = 16
# Of the sum's variance. An outcome that stops at zero gives the sum a hard edge, which small errors in the model cross.
_LEAST_BLUR = 0.05


def resampled_intervals(sds: Sequence[Floats], errors: Floats, excess: Floats, blur: Floats) -> pd.DataFrame:
    """`low`, `high` and `p` for each actor. With no effect, `excess` is distributed as sum(sd e) + N(0, blur).

    The sum runs over the actor's rows, and each e is drawn from the centred `errors`. The distribution is worked
    out by convolution, which is what endless draws would give: the p-values of a long list need its far tails.
    """
    errors = errors - errors.mean()
    bins = np.digitize(errors, np.linspace(errors.min(), errors.max(), _SHAPE_BINS))
    shape = pd.Series(errors).groupby(bins).agg(["mean", "size"])
    values, weights = shape["mean"].to_numpy(), shape["size"].to_numpy() / len(errors)
    limits = np.empty((len(sds), 3))
    for actor, own in enumerate(sds):
        sums, chances = _distribution(own, values, weights, float(max(blur[actor], _LEAST_BLUR * own @ own)))
        below = chances.cumsum() - chances / 2
        least, most = np.interp([ALPHA / 2, 1 - ALPHA / 2], below, sums)
        tail = np.interp(excess[actor], sums, below)
        limits[actor] = excess[actor] - most, excess[actor] - least, np.clip(2 * min(tail, 1 - tail), 1e-12, 1)
    return pd.DataFrame(limits, columns=["low", "high", "p"])


def own_spread(errors: pd.Series, actor: pd.Series) -> pd.Series:
    """By actor, the variance of their own `errors` where it is clearly above everyone's, and otherwise 1.

    The model of the variance does not know who acted, and an erratic actor would pass for a good or a poor one.
    """
    own = errors.groupby(actor).agg(["var", "size"])
    beyond_chance = 1 + 3 * np.sqrt(max((errors**4).mean() - 1, 2) / own["size"])
    return own["var"].where(own["var"] > beyond_chance, 1.0)


def _distribution(sds: Floats, values: Floats, weights: Floats, blur: float) -> tuple[Floats, Floats]:
    """The sums on an even grid, and their chances."""
    groups = np.array_split(np.sort(sds), min(_SCALES, len(sds)))
    scales = [np.sqrt(np.mean(group**2)) for group in groups]
    total_sd = np.sqrt((sds**2).sum() * (weights @ values**2))
    step = total_sd / np.sqrt(len(sds)) / _STEPS_PER_SD
    reach = 10 * np.sqrt(total_sd**2 + blur) + 3 * scales[-1] * np.abs(values).max()
    size = 2 ** int(np.ceil(np.log2(2 * reach / step)))
    transform = np.exp(-blur * (2 * np.pi * np.fft.rfftfreq(size, step)) ** 2 / 2).astype(complex)
    for group, scale in zip(groups, scales, strict=True):
        # Each value is shared between its two neighbours on the grid, which keeps the mean at zero.
        place, past = np.divmod(scale * values / step, 1)
        shares = np.r_[weights * (1 - past), weights * past]
        transform *= np.fft.rfft(np.bincount(np.r_[place, place + 1].astype(int) % size, shares, size)) ** len(group)
    return step * (np.arange(size) - size // 2), np.fft.fftshift(np.fft.irfft(transform)).clip(0)
