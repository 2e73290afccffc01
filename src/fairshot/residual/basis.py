"""The columns on which every actor's propensity is regressed."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_MOST_COLUMNS = 90
_SMALL_SAMPLE, _MOST_IN_SMALL_SAMPLE = 1_400, 40
_ROWS_PER_COLUMN = 10
_KNOT_QUANTILES = (0.05, 0.275, 0.5, 0.725, 0.95)
# When columns must be cut, each bend of a spline ranks this many features behind the one before.
_BEND_RANK = 6


def basis(features: pd.DataFrame) -> NDArray[np.float64]:
    """An intercept, then standardised natural splines of the numbers and dummies of the categories.

    Give the features most telling first: a small sample keeps only the leading columns.
    """
    rows = len(features)
    budget = min(_MOST_COLUMNS if rows >= _SMALL_SAMPLE else _MOST_IN_SMALL_SAMPLE, max(rows // _ROWS_PER_COLUMN, 1))
    ranked = [
        (place + _BEND_RANK * bend, column)
        for place, (_, feature) in enumerate(features.items())
        for bend, column in _columns(feature)
        if np.ptp(column) > 1e-9
    ]
    distinct = {column.tobytes(): column for _, column in sorted(ranked, key=lambda pair: pair[0])}
    chosen = [(column - column.mean()) / column.std() for column in list(distinct.values())[: budget - 1]]
    return np.column_stack([np.ones(rows), *chosen])


def _columns(feature: pd.Series) -> list[tuple[int, NDArray[np.float64]]]:
    if feature.isna().all():
        return []
    if pd.api.types.is_numeric_dtype(feature):
        columns = list(enumerate(_natural_spline(feature.astype(float))))
        marks = [feature.isna()]
    else:
        columns = []
        levels = feature.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        marks = [feature.isna(), *(feature == level for level in levels.index[1:])]
    return columns + [(0, mark.to_numpy(dtype=float)) for mark in marks if mark.sum() >= _ROWS_PER_COLUMN]


def _natural_spline(feature: pd.Series) -> list[NDArray[np.float64]]:
    """x, then d_k(x) - d_last(x), where d_k(x) = ((x - knot_k)+^3 - (x - knot_end)+^3) / (knot_end - knot_k)."""
    knots = np.unique(feature.dropna().quantile(_KNOT_QUANTILES))
    x = feature.fillna(feature.median()).to_numpy()
    cubes = [np.maximum(x - knot, 0) ** 3 for knot in knots]
    d = [(cube - cubes[-1]) / (knots[-1] - knot) for knot, cube in zip(knots[:-1], cubes, strict=False)]
    return [x, *(bend - d[-1] for bend in d[:-1])]
