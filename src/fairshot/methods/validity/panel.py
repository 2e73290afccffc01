"""Player metrics as per-match sums. Over any set of matches, a metric is sum(value) / sum(exposure)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Panel:
    """A row is a player's match, a unit is a player's season, and a column is a metric."""

    metrics: list[str]
    unit: Ints  # of each row; rows are sorted by it, and within it by date
    value: Floats
    exposure: Floats
    player: Ints  # of each unit
    period: Ints  # of each unit; one season follows another when they differ by one
    counted: NDArray[np.bool_]  # unit by metric: whether the sample is large enough

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.unit, minlength=len(self.player))

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _both(self) -> Floats:
        return np.ascontiguousarray(np.hstack([self.value, self.exposure]))

    def sums(self, weight: Floats | None = None) -> tuple[Floats, Floats]:
        """Each unit's value and exposure, with each row counted `weight` times."""
        rows = len(self.unit)
        weight = np.ones(rows) if weight is None else weight
        adder = sparse.csr_array(
            (weight, np.arange(rows), np.append(self.starts, rows)), shape=(len(self.player), rows)
        )
        value, exposure = np.hsplit(adder @ self._both, 2)
        return value, exposure

    def rates(self, weight: Floats | None = None) -> Floats:
        value, exposure = self.sums(weight)
        return np.asarray(value / np.where(self.counted & (exposure > 0), exposure, np.nan))

    def random_halves(self, times: int, seed: int = 0) -> Iterator[tuple[Floats, Floats]]:
        """Each unit's matches dealt alternately, in a random order, to two hands."""
        rng = np.random.default_rng(seed)
        for _ in range(times):
            first = np.zeros(len(self.unit))
            first[np.argsort(self.unit + rng.random(len(self.unit)))[rng.integers(2) :: 2]] = 1
            yield self.rates(first), self.rates(1 - first)

    def early_and_late(self) -> tuple[Floats, Floats]:
        early = (np.arange(len(self.unit)) - self.starts[self.unit] < self.sizes[self.unit] / 2).astype(float)
        return self.rates(early), self.rates(1 - early)

    def consecutive(self) -> tuple[Ints, Ints]:
        """The units that are followed by the same player's next season, and those next seasons."""
        units = pd.MultiIndex.from_arrays([self.player, self.period])
        following = units.get_indexer(pd.MultiIndex.from_arrays([self.player, self.period + 1]))
        return np.flatnonzero(following >= 0), following[following >= 0]
