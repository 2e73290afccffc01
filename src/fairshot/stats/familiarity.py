"""How unlike the training rows a row is, and which are most like it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

NEIGHBOURS = 5
UNFAMILIAR_SHARE = 0.01
LEAST_ROWS = 200
_MOST_ROWS = 12_000


@dataclass(frozen=True)
class Space:
    """Numbers in standard deviations. Another category, or a missing value, is about one and a half away."""

    centre: pd.Series
    spread: pd.Series

    @staticmethod
    def of(rows: pd.DataFrame) -> "Space":
        numbers = rows.select_dtypes("number").dropna(axis=1, how="all")
        return Space(numbers.median(), numbers.std().where(numbers.nunique() > 2, 1 / 1.5).replace(0, 1))

    def points(self, rows: pd.DataFrame) -> Floats:
        numbers = rows[self.centre.index]
        levels = [pd.get_dummies(column, dtype=float) for _, column in rows.select_dtypes("category").items()]
        return np.hstack([((numbers - self.centre) / self.spread).fillna(0), numbers.isna() * 0.75, *levels]).astype(
            float
        )


def remoteness(rows: pd.DataFrame, fold: pd.Series) -> pd.Series:
    """The mean distance from each row to its nearest neighbours in the other folds, of which a sample is enough."""
    from sklearn.neighbors import NearestNeighbors

    points, distances = Space.of(rows).points(rows), np.full(len(rows), np.nan)
    for number in fold.unique():
        own = np.asarray(fold == number)
        others = _sample(points[~own])
        if len(others) >= LEAST_ROWS:
            distances[own] = (
                NearestNeighbors(n_neighbors=NEIGHBOURS, algorithm="brute")
                .fit(others)
                .kneighbors(points[own])[0]
                .mean(axis=1)
            )
    return pd.Series(distances, rows.index)


def limit(remote: pd.Series) -> float:
    """Beyond it lies one row in a hundred, and whatever is stranger still."""
    return float(remote.quantile(1 - UNFAMILIAR_SHARE))


def nearest(point: Floats, points: pd.DataFrame, among: pd.Series) -> tuple[pd.Series, float]:
    """The distances to the nearest neighbours `among` the points, and the remoteness on the scale of `remoteness`."""
    from scipy.spatial.distance import cdist

    apart = pd.Series(cdist(point, points.to_numpy())[0], points.index)[among]
    return apart.nsmallest(NEIGHBOURS), float(np.sort(_sample(apart.to_numpy()))[:NEIGHBOURS].mean())


def _sample(values: Floats) -> Floats:
    return (
        values
        if len(values) <= _MOST_ROWS
        else values[np.random.default_rng(0).choice(len(values), _MOST_ROWS, replace=False)]
    )
