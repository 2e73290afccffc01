"""The columns on which every actor's propensity is regressed."""

import itertools

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_MOST_COLUMNS = 90
_SMALL_SAMPLE, _MOST_IN_SMALL_SAMPLE = 1_400, 40
_ROWS_PER_COLUMN = 10
_KNOT_QUANTILES = (0.05, 0.275, 0.5, 0.725, 0.95)
# When columns must be cut, each bend of a spline ranks this many features behind the one before.
_BEND_RANK = 6
_MOST_WIDE_COLUMNS, _ROWS_PER_WIDE_COLUMN = 200, 25
_MOST_PAIRED = 8


def basis(features: pd.DataFrame) -> NDArray[np.float64]:
    """An intercept, then standardised natural splines of the numbers and dummies of the categories.

    Give the features most telling first: a small sample keeps only the leading columns.
    """
    rows = len(features)
    budget = min(_MOST_COLUMNS if rows >= _SMALL_SAMPLE else _MOST_IN_SMALL_SAMPLE, max(rows // _ROWS_PER_COLUMN, 1))
    return _standardised(_ranked(features)[: budget - 1], rows)


def wide_basis(features: pd.DataFrame) -> NDArray[np.float64]:
    """For a table whose features come in no order of importance, and may act together.

    Every feature gets a column before any gets a bend. Products of pairs take the room that is left.
    """
    rows = len(features)
    small = min(_MOST_IN_SMALL_SAMPLE, max(rows // _ROWS_PER_COLUMN, 1))
    made = [_columns(feature) for _, feature in features.items()]
    straight = [column for columns in made for bend, column in columns if not bend]
    # Even a squad's few dozen rows keep every feature: leaving one out would credit its effect to the players.
    least = min(len(straight), rows // 4) + 1
    budget = min(max(small, rows // _ROWS_PER_WIDE_COLUMN, least), _MOST_WIDE_COLUMNS)
    centred = [column - column.mean() for columns in made[:_MOST_PAIRED] for _, column in columns[:1]]
    products = [one * other for one, other in itertools.combinations(centred, 2)]
    bends = sorted((pair for columns in made for pair in columns if pair[0]), key=lambda pair: pair[0])
    first_bends, later_bends = ([column for bend, column in bends if (bend > 1) == later] for later in (False, True))
    return _standardised(_distinct([*straight, *first_bends, *products, *later_bends])[: budget - 1], rows)


def _ranked(features: pd.DataFrame) -> list[NDArray[np.float64]]:
    ranked = [
        (place + _BEND_RANK * bend, column)
        for place, (_, feature) in enumerate(features.items())
        for bend, column in _columns(feature)
    ]
    return _distinct([column for _, column in sorted(ranked, key=lambda pair: pair[0])])


def _distinct(columns: list[NDArray[np.float64]]) -> list[NDArray[np.float64]]:
    return list({hash(column.tobytes()): column for column in columns if np.ptp(column) > 1e-9}.values())


def _standardised(columns: list[NDArray[np.float64]], rows: int) -> NDArray[np.float64]:
    matrix = np.ones((rows, len(columns) + 1))
    for place, column in enumerate(columns, start=1):
        matrix[:, place] = (column - column.mean()) / column.std()
    return matrix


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
