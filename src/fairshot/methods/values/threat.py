"""Expected threat (Singh): the chance that a move in open play, from a place on the pitch, ends in a goal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage, special

from fairshot import pitch
from fairshot.methods.values import stream
from fairshot.stats.folds import FOLDS

Floats = NDArray[np.float64]

MOVES = ("pass", "cross", "dribble")
# Along and across the pitch, and the moves that it takes to fill so many zones.
_GRIDS = {(16, 12): 100_000, (12, 8): 25_000, (8, 6): 0}
_SIZES_M = (pitch.LENGTH_M, pitch.WIDTH_M)
_PRIOR_SHOTS = 20
_MOST_STEPS = 5_000


@dataclass(frozen=True)
class Surface:
    values: Floats  # by zone: along the pitch, then across it

    def at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Linear between the zones' centres, so that a step over a zone's edge is worth no more than any other."""
        along, across = self.values.shape
        places = [np.asarray(x) * along / pitch.LENGTH_M - 0.5, np.asarray(y) * across / pitch.WIDTH_M - 0.5]
        return np.asarray(ndimage.map_coordinates(self.values, places, order=1, mode="nearest"))

    def table(self) -> pd.DataFrame:
        x, y = ((np.arange(n) + 0.5) * size / n for n, size in zip(self.values.shape, _SIZES_M, strict=True))
        return pd.DataFrame(self.values.T, pd.Index(y.round(1), name="y"), pd.Index(x.round(1), name="x"))


def solve(scores: Floats, moves: Floats) -> Floats:
    """xT(z) = P(shoot and score | z) + sum over z' of P(move to z' and keep the ball | z) xT(z')."""
    threat = scores
    for _ in range(_MOST_STEPS):
        threat, last = scores + moves @ threat, threat
        if np.abs(threat - last).max() < 1e-12:
            break
    return threat


def open_play(rows: pd.DataFrame) -> pd.DataFrame:
    """The actions that the surface is made from: moves, shots, and the touches that lose the ball."""
    lost = rows["type"].isin(("take_on", "bad_touch")) & (rows["result"] == "fail")
    used = (rows["type"].isin((*MOVES, "shot")) | lost) & (rows["x"] + rows["y"]).notna()
    return rows[["x", "y", "end_x", "end_y", "goal", "fold"]].assign(
        shot=rows["type"] == "shot", arrived=rows["type"].isin(MOVES) & (rows["result"] == "success")
    )[used]


def grid_for(plays: pd.DataFrame) -> tuple[int, int]:
    return next(grid for grid, least in _GRIDS.items() if len(plays) >= least)


def fit(plays: pd.DataFrame, grid: tuple[int, int]) -> Surface:
    """From `open_play` rows. The two wings are pooled, and a zone's few shots lean on shots from as far out."""
    zones = grid[0] * grid[1]
    start, end = (_zone(plays[f"{end}x"], plays[f"{end}y"], grid) for end in ("", "end_"))
    shot, arrived, goal = plays["shot"].to_numpy(), plays["arrived"].to_numpy(), (plays["goal"] > 0).to_numpy()
    mirror = np.arange(zones).reshape(grid)[:, ::-1].ravel()

    def pooled(chosen: NDArray[np.intp], weights: Floats | None = None) -> Floats:
        counts = np.bincount(chosen, weights, zones)
        return np.asarray(counts + counts[mirror], dtype=float)

    tried, shots, goals = np.maximum(pooled(start), 1), pooled(start[shot]), pooled(start[shot & goal])
    usual = pooled(start[shot], _by_distance(plays[shot])) / np.maximum(shots, 1)
    scoring = (goals + 2 * _PRIOR_SHOTS * usual) / (shots + 2 * _PRIOR_SHOTS)
    moves = np.bincount(start[arrived] * zones + end[arrived], minlength=zones**2).reshape(zones, zones)
    moves = moves + moves[mirror][:, mirror]
    return Surface(solve(shots / tried * scoring, moves / tried[:, None]).reshape(grid))


def by_fold(plays: pd.DataFrame) -> list[Surface]:
    """For each fold, the surface of the others."""
    return [fit(plays[plays["fold"] != fold], grid_for(plays)) for fold in range(FOLDS)]


def held_out(rows: pd.DataFrame) -> pd.DataFrame:
    return rate(rows, by_fold(open_play(rows)))


def rate(rows: pd.DataFrame, surfaces: Sequence[Surface]) -> pd.DataFrame:
    """`before`, the threat where each action starts, and its `value`, by the surface for its match's fold.

    A completed move in open play is worth xT(end) - xT(start). Nothing else has a value.
    """
    rated = np.full((len(rows), 2), np.nan)
    for fold, own in open_play(rows).groupby("fold"):
        before = surfaces[fold].at(own["x"], own["y"])
        gain = np.where(own["arrived"], surfaces[fold].at(own["end_x"], own["end_y"]) - before, np.nan)
        rated[own.index] = np.column_stack([before, gain])
    return pd.DataFrame(rated, rows.index, ["before", "value"])


def ends_in_goal(rows: pd.DataFrame) -> pd.Series:
    """For `open_play` actions: whether that unbroken run of completed moves ends in a goal. It is what xT foretells."""
    plays = open_play(rows)
    restarts = rows["type"].isin(stream.KINDS["Set pieces"]).cumsum()
    context = pd.DataFrame({"spell": rows["spell"], "team": rows["team_id"].cat.codes, "restarts": restarts})
    starts = context.loc[plays.index].pipe(lambda own: own != own.shift(fill_value=-1)).any(axis=1) | ~plays[
        "arrived"
    ].shift(fill_value=False)
    return (plays["goal"] > 0).groupby(starts.cumsum()).transform("max")


def _zone(x: pd.Series, y: pd.Series, grid: tuple[int, int]) -> NDArray[np.intp]:
    along, across = (
        np.clip((values.to_numpy() * zones / size).astype(np.intp), 0, zones - 1)
        for values, zones, size in zip((x, y), grid, _SIZES_M, strict=True)
    )
    return np.asarray(along * grid[1] + across)


def _by_distance(shots: pd.DataFrame) -> Floats:
    """A logistic regression of goals on log distance, with a slight ridge so that it always has a solution."""
    distance = np.log(np.maximum(pitch.distance_to_goal_m(shots["x"], shots["y"]), 1) / pitch.BOX_M)
    design, goal, effects = np.column_stack([np.ones(len(shots)), distance]), shots["goal"].to_numpy() > 0, np.zeros(2)
    for _ in range(12):
        chance = special.expit(design @ effects)
        curvature = (design.T * chance * (1 - chance)) @ design + 0.01 * np.eye(2)
        effects += np.linalg.solve(curvature, design.T @ (goal - chance) - 0.01 * effects)
    return np.asarray(special.expit(design @ effects))
