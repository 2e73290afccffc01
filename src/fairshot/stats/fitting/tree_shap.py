"""Path-dependent SHAP values of LightGBM's trees, in log-odds, for trees that split on numbers alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_ROWS_WORTH_GROUPING = 3_000
_MOST_SPLITS = 39  # a row's answers to them are the digits of one 64-bit number, in base 3


def tree_shap(booster: Any, matrix: Floats) -> tuple[Floats, Floats]:
    """Each row's base value, and its share for each column."""
    if len(matrix) >= _ROWS_WORTH_GROUPING:
        trees = [list(_splits(tree["tree_structure"])) for tree in booster.dump_model()["tree_info"]]
        if max(map(len, trees)) <= _MOST_SPLITS:
            return _by_groups(booster, trees, matrix)

    import shap

    explained = shap.TreeExplainer(booster, feature_perturbation="tree_path_dependent")(matrix)
    return explained.base_values, explained.values


def _by_groups(booster: Any, trees: list[list[tuple[int, float]]], matrix: Floats) -> tuple[Floats, Floats]:
    """Exact, and much faster: rows that answer all of a tree's splits alike get the same values from that tree."""
    columns = np.ascontiguousarray(matrix.T)
    missing, shares, base = np.isnan(columns), np.zeros(columns.shape), 0.0
    for number, splits in enumerate(trees):
        answers = np.zeros(len(matrix), dtype=np.int64)
        for column, threshold in splits:
            answers *= 3
            answers += 2 * missing[column].view(np.int8) + (columns[column] <= threshold)
        group, distinct = pd.factorize(answers)
        example = np.empty(len(distinct), dtype=np.intp)
        example[group] = np.arange(len(group))
        own = booster.predict(
            matrix[example], pred_contrib=True, start_iteration=number, num_iteration=1, num_threads=1
        )
        for column in {column for column, _ in splits}:
            shares[column] += own[:, column].take(group)
        base += own[0, -1]
    return np.full(len(matrix), base), shares.T


def _splits(node: dict[str, Any]) -> Iterator[tuple[int, float]]:
    if "split_feature" in node:
        yield node["split_feature"], node["threshold"]
        yield from _splits(node["left_child"])
        yield from _splits(node["right_child"])
