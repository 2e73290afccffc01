"""What a model has learnt, in simpler terms: its curves, a small tree that mimics it, and the pitch's zones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot import pitch
from fairshot.stats import comparison, folds
from fairshot.stats.fitting.boosted import Boosted, tree_columns

_GRID_POINTS, _BACKGROUND = 25, 600
_DEPTH, _LEAST_LEAF = 3, 0.01
_SIX_YARD_SIDE_M, _BOX_SIDE_M = (pitch.GOAL_WIDTH_M / 2 + depth for depth in (pitch.SIX_YARD_M, pitch.BOX_M))
_ZONE_14_M = 30.0
# Name -> its depths from the goal line and its distances from the middle, on either side.
ZONES = {
    "Six-yard box": ((0, pitch.SIX_YARD_M), (0, _SIX_YARD_SIDE_M)),
    "Second six-yard box": ((pitch.SIX_YARD_M, pitch.PENALTY_SPOT_M), (0, _SIX_YARD_SIDE_M)),
    "Top of the box": ((pitch.PENALTY_SPOT_M, pitch.BOX_M), (0, _SIX_YARD_SIDE_M)),
    "Cut-back zones": ((0, pitch.SIX_YARD_M), (_SIX_YARD_SIDE_M, _BOX_SIDE_M)),
    "Sides of the box": ((pitch.SIX_YARD_M, pitch.BOX_M), (_SIX_YARD_SIDE_M, _BOX_SIDE_M)),
    "Zone 14": ((pitch.BOX_M, _ZONE_14_M), (0, _SIX_YARD_SIDE_M)),
    "Half-spaces": ((pitch.BOX_M, _ZONE_14_M), (_SIX_YARD_SIDE_M, _BOX_SIDE_M)),
    "Wings": ((0, _ZONE_14_M), (_BOX_SIDE_M, pitch.CENTRE_Y)),
    "Long range": ((_ZONE_14_M, pitch.LENGTH_M), (0, pitch.CENTRE_Y)),
}


def zone_of(shots: pd.DataFrame) -> pd.Series:
    """A line belongs to the zone nearer the goal."""
    depth, aside = pitch.LENGTH_M - shots["x"], (shots["y"] - pitch.CENTRE_Y).abs()
    inside = [(depth <= far + 1e-9) & (aside <= wide + 1e-9) for (_, far), (_, wide) in ZONES.values()]
    return pd.Series(np.select(inside, list(ZONES), ""), shots.index, dtype="str")


def zones_off(shots: pd.DataFrame) -> pd.DataFrame:
    """The zones whose goals differ from their held-out `xg` by more than luck, as from `subgroup_misfit`."""
    shots = shots.dropna(subset="goal")
    zone = zone_of(shots)
    members = {("zone", name): (zone == name).to_numpy() for name in ZONES if (zone == name).any()}
    misfit = comparison.subgroup_misfit(shots["goal"], shots["xg"], members)
    return misfit[misfit["off"] & ((misfit["low"] > 1) | (misfit["high"] < 1))]


def grid_of(column: pd.Series) -> list[Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return [level for level in column.cat.categories if (column == level).any()]
    known = column.dropna()
    low, high = known.quantile([0.01, 0.99])
    return np.unique(known if known.nunique() <= _GRID_POINTS else np.linspace(low, high, _GRID_POINTS)).tolist()


def partial_dependence(model: Boosted, features: pd.DataFrame, name: str) -> pd.Series:
    """The mean xG if every shot that has the feature had this value of it, and all else stayed (Friedman)."""
    rows = features[features[name].notna()]
    rows, grid = rows.sample(min(len(rows), _BACKGROUND), random_state=0), grid_of(features[name])
    repeated = rows.iloc[np.tile(np.arange(len(rows)), len(grid))].reset_index(drop=True)
    repeated[name] = pd.Series(np.repeat(grid, len(rows))).astype(features[name].dtype)
    return pd.Series(expit(model.log_odds(repeated)).reshape(len(grid), -1).mean(axis=1), grid)


def shape(additive: Boosted, features: pd.DataFrame, name: str) -> pd.Series:
    """One feature's own curve in a GAM, in log-odds, centred on the average shot."""
    grid = grid_of(features[name])
    rows = features.iloc[[0] * len(grid)].reset_index(drop=True)
    rows[name] = pd.Series(grid).astype(features[name].dtype)
    return additive.smooth.shap(rows)[name].set_axis(grid)


def mimic_tree(features: pd.DataFrame, xg: pd.Series, match: pd.Series) -> tuple[pd.DataFrame, dict[str, float]]:
    """Its leaves, with their `conditions`; and its fidelity, on matches held out from it: `r2` and mean `error`."""
    from sklearn.tree import DecisionTreeRegressor

    def grown(rows: pd.Series) -> DecisionTreeRegressor:
        return DecisionTreeRegressor(max_depth=_DEPTH, min_samples_leaf=_LEAST_LEAF, random_state=0).fit(
            columns[rows], xg[rows]
        )

    columns, fold = (
        tree_columns(features),
        folds.dealt(match if match.nunique() >= folds.FOLDS else match.index.to_series()),
    )
    columns = columns.fillna(columns.median())
    copied = pd.concat(
        pd.Series(grown(fold != at).predict(columns[fold == at]), xg.index[fold == at]) for at in fold.unique()
    )
    fidelity = {
        "r2": float(1 - ((xg - copied) ** 2).mean() / xg.var(ddof=0)),
        "error": float((xg - copied).abs().mean()),
    }
    tree = grown(fold >= 0)
    leaves = pd.DataFrame(_leaves(tree.tree_, list(columns), 0, {}))
    return leaves.sort_values("xg", ascending=False, ignore_index=True), fidelity


def _leaves(tree: Any, names: list[str], node: int, ranges: dict[str, tuple[float, float]]) -> Iterator[dict[str, Any]]:
    if tree.children_left[node] < 0:
        conditions = [{"column": name, "above": low, "up_to": high} for name, (low, high) in ranges.items()]
        yield {"conditions": conditions, "xg": float(tree.value[node].item()), "shots": int(tree.n_node_samples[node])}
        return
    name, cut = names[tree.feature[node]], float(tree.threshold[node])
    low, high = ranges.get(name, (-np.inf, np.inf))
    yield from _leaves(tree, names, tree.children_left[node], ranges | {name: (low, cut)})
    yield from _leaves(tree, names, tree.children_right[node], ranges | {name: (cut, high)})
