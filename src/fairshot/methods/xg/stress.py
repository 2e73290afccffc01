"""Questions that a model's scores cannot answer: where does it say silly things?

A search finds an example, which shows that the model does at least that. A proof bounds what it can do at all.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special
from scipy.special import expit

from fairshot import pitch
from fairshot.methods.xg.features import has_frame, shot_features, with_optional
from fairshot.methods.xg.ordinary_shot import OrdinaryShot
from fairshot.stats.fitting import tree_bounds
from fairshot.stats.fitting.boosted import Boosted

Floats = NDArray[np.float64]
Point = tuple[float, float]

CORNER_M, NUDGE_M, NEARBY_M = 6.0, 0.5, 2.5
NUDGE_RANGE_M = (5.0, 30.0)  # closer in, half a metre really does change everything
# Beyond these a finding is suspect. They are judgements of what a coach would not believe.
BELIEVABLE = {
    "outside_box": 0.25,
    "wings": 0.1,
    "corner": 0.05,
    "nudge": 0.1,
    "clock": 0.02,
    "distance": 0.01,
    "defender": 0.01,
}
_CELL_M, _ROUNDING = 0.5, 1e-9
_BOX_SIDE_M = pitch.GOAL_WIDTH_M / 2 + pitch.BOX_M
_MOST_SHOTS = 1_200
_DEFENDER_WAYS = {"defenders_in_cone": 1, "defenders_behind_ball": 1, "open_angle_deg": -1, "nearest_defender_m": -1}


@dataclass(frozen=True)
class Finding:
    question: str
    worst: float  # the worst that the search found: an xG, or a change in it
    proven: float | None  # no input of the question does worse
    at: Point | None = None
    to: Point | None = None  # where the ball moved to, or where the defender was added
    xg: tuple[float, float] | None = None  # before and after
    behind: list[str] = field(default_factory=list)  # the ids of the training shots there
    odd_data: bool = False  # those shots scored far more often than such shots do elsewhere
    shot_id: str | None = None  # the real shot that was changed

    @property
    def suspect(self) -> bool:
        return self.odd_data or self.worst > BELIEVABLE[self.question]


def stress_test(
    model: Boosted, shots: pd.DataFrame, features: pd.DataFrame, frames: pd.DataFrame, progress: Callable[[float], None]
) -> list[Finding]:
    """`shots` have `outside_xg`, from a model of other data. The model is symmetric, so one side is searched."""
    shot, findings = OrdinaryShot.among(features, model), list[Finding]()
    for finding in _findings(shot, shots, features, frames):
        findings.append(finding)
        progress(len(findings) / len(BELIEVABLE))
    return findings


def _findings(
    shot: OrdinaryShot, shots: pd.DataFrame, features: pd.DataFrame, frames: pd.DataFrame
) -> Iterator[Finding]:
    depth, aside = pitch.LENGTH_M - shots["x"], (shots["y"] - pitch.CENTRE_Y).abs()
    outside: list[tuple[Point, Point]] = [
        ((pitch.BOX_M, pitch.LENGTH_M / 2), (0, pitch.CENTRE_Y)),
        ((0, pitch.BOX_M), (_BOX_SIDE_M, pitch.CENTRE_Y)),
    ]
    yield _best_chance("outside_box", shot, outside, shots, None)
    yield _best_chance("wings", shot, outside[1:], shots, (depth <= pitch.BOX_M) & (aside > _BOX_SIDE_M))
    corner: list[tuple[Point, Point]] = [((0, CORNER_M), (pitch.CENTRE_Y - CORNER_M, pitch.CENTRE_Y))]
    yield _best_chance("corner", shot, corner, shots, (depth <= CORNER_M) & (aside >= pitch.CENTRE_Y - CORNER_M))
    yield _nudge(shot, shots)
    some = features.sample(min(len(features), _MOST_SHOTS), random_state=0)
    yield _clock(shot, shots, some)
    yield _distance(shot, shots)
    if has_frame(some).any():
        yield _defender(shot, shots, shots.loc[some.index[has_frame(some)]], frames)


def _best_chance(
    question: str,
    shot: OrdinaryShot,
    rectangles: list[tuple[Point, Point]],
    shots: pd.DataFrame,
    there: pd.Series | None,
) -> Finding:
    deep, wide = np.array(rectangles).transpose(1, 0, 2)
    depth, aside = _cut(deep, wide, _CELL_M)
    x, y = _points(depth.ravel(), aside.ravel())
    log_odds = shot.log_odds(x, y)
    best = int(log_odds.argmax())
    proven = None
    if shot.provable:
        # A patch of 3 m whose bound is below what was found needs no closer look.
        depth, aside = _cut(deep, wide, 3.0)
        open_ = shot.bounds(depth, aside)[1] >= log_odds[best] - _ROUNDING
        proven = float(expit(shot.bounds(*_cut(depth[open_], aside[open_], _CELL_M / 2))[1].max() + _ROUNDING))
    at = (float(x[best]), float(y[best]))
    near = shots[_near(shots, at) if there is None else there].dropna(subset="goal")
    goals, expected = near["goal"].sum(), near["outside_xg"].sum()
    odd = bool(goals >= 3 and goals > 3 * expected and special.gammainc(goals, expected) < 0.001)
    return Finding(question, float(expit(log_odds[best])), proven, at, behind=list(near["shot_id"]), odd_data=odd)


def _nudge(shot: OrdinaryShot, shots: pd.DataFrame) -> Finding:
    depth, aside = _cells((1.0, NUDGE_RANGE_M[1]), (0, NUDGE_RANGE_M[1]), _CELL_M)
    asked = (np.hypot(depth[:, 0], aside[:, 0]) >= NUDGE_RANGE_M[0]) & (
        np.hypot(depth[:, 1], aside[:, 1]) <= NUDGE_RANGE_M[1]
    )
    depth, aside = depth[asked], aside[asked]
    turns = np.arange(6) * np.pi / 6
    middle = np.repeat(np.c_[depth.mean(axis=1), aside.mean(axis=1)], len(turns), axis=0)
    half_step = NUDGE_M / 2 * np.tile(np.c_[np.cos(turns), np.sin(turns)], (len(depth), 1))
    ends = [_points(*(middle + way * half_step).T) for way in (1, -1)]
    proven = _nudge_bound(shot, depth, aside) if shot.provable else None
    chances = np.array([expit(shot.log_odds(*end)) for end in ends])
    worst = int(np.abs(chances[1] - chances[0]).argmax())
    return _moved("nudge", shots, [(end[0][worst], end[1][worst]) for end in ends], chances[:, worst], proven)


def _nudge_bound(shot: OrdinaryShot, depth: Floats, aside: Floats) -> float:
    """Any two places that close lie in one cell, once it has grown by half their distance. The worst are cut finer."""

    def spreads(depth: Floats, aside: Floats) -> Floats:
        grown = np.array([-NUDGE_M / 2, NUDGE_M / 2])
        least, most = shot.bounds(depth + grown, np.maximum(aside + grown, 0))
        return np.asarray(expit(most) - expit(least))

    coarse = spreads(depth, aside)
    worst = coarse >= np.quantile(coarse, 0.96)
    return float(max(coarse[~worst].max(initial=0), spreads(*_cut(depth[worst], aside[worst], _CELL_M / 6)).max()))


def _clock(shot: OrdinaryShot, shots: pd.DataFrame, some: pd.DataFrame) -> Finding:
    model = shot.model
    if "minute" not in model.uses:
        return Finding("clock", 0.0, 0.0)
    some = some.iloc[: _MOST_SHOTS // 4]
    chances = np.array([expit(model.log_odds(some.assign(minute=float(minute)))) for minute in range(100)])
    minute, worst = np.unravel_index(np.abs(np.diff(chances, axis=0)).argmax(), (len(chances) - 1, len(some)))
    proven = None
    if shot.provable:  # a change in log-odds moves a probability most around one half
        drift = sum(abs(effect.coefficient) for effect in model.smooth.effects if effect.term[0].feature == "minute")
        proven = float(np.tanh((max(tree_bounds.Ensemble(str(model.trees)).steps("minute", 1)) + drift) / 4))
    real = shots.loc[some.index[worst]]
    before, after = chances[minute : minute + 2, worst].tolist()
    at = (real["x"], real["y"])
    return Finding(
        "clock",
        abs(after - before),
        proven,
        at,
        None,
        (before, after),
        list(shots.loc[_near(shots, at), "shot_id"]),
        shot_id=real["shot_id"],
    )


def _distance(shot: OrdinaryShot, shots: pd.DataFrame) -> Finding:
    """Straight away from the middle of the goal, along each of many lines."""
    away_m, turn = np.meshgrid(np.arange(NUDGE_RANGE_M[0], 60.0, 0.5), np.radians(np.arange(0, 88, 2)))
    x, y = _points((away_m * np.cos(turn)).ravel(), (away_m * np.sin(turn)).ravel())
    chances = np.where(y <= pitch.WIDTH_M, expit(shot.log_odds(x, np.minimum(y, pitch.WIDTH_M))), np.nan).reshape(
        away_m.shape
    )
    line, far = np.unravel_index(np.nanargmax(chances - np.fmin.accumulate(chances, axis=1)), chances.shape)
    near = int(np.nanargmin(chances[line, : far + 1]))
    if near == far:
        return Finding("distance", 0.0, None)
    places = [(x.reshape(away_m.shape)[line, at], y.reshape(away_m.shape)[line, at]) for at in (near, far)]
    return _moved("distance", shots, places, chances[line][[near, int(far)]], None)


def _defender(shot: OrdinaryShot, shots: pd.DataFrame, some: pd.DataFrame, frames: pd.DataFrame) -> Finding:
    """Real shots, each with one more defender somewhere on the line to the middle of the goal."""
    frames = frames[frames["shot_id"].isin(some["shot_id"])]

    def chance(players: pd.DataFrame) -> Floats:
        return np.asarray(expit(shot.model.log_odds(with_optional(shot_features(some, players), some))))

    added = [
        some[["shot_id"]].assign(
            x=some["x"] + way * (pitch.LENGTH_M - some["x"]),
            y=some["y"] + way * (pitch.CENTRE_Y - some["y"]),
            teammate=False,
            keeper=False,
        )
        for way in (0.08, 0.3, 0.6, 0.9)
    ]
    before, after = chance(frames), np.array([chance(pd.concat([frames, one])) for one in added])
    way, worst = np.unravel_index((after - before).argmax(), after.shape)
    rise, proven = (
        float(after[way, worst] - before[worst]),
        0.0 if shot.provable and _defenders_never_help(shot.model) else None,
    )
    if rise < 1e-9:
        return Finding("defender", 0.0, proven)
    real, defender = some.iloc[worst], added[way].iloc[worst]
    at, xg = (real["x"], real["y"]), (float(before[worst]), float(after[way, worst]))
    return Finding(
        "defender",
        rise,
        proven,
        at,
        (defender["x"], defender["y"]),
        xg,
        list(shots.loc[_near(shots, at), "shot_id"]),
        shot_id=real["shot_id"],
    )


def _defenders_never_help(model: Boosted) -> bool:
    """A defender moves four features, each one way. It is enough that none of those moves can raise the output."""
    ensemble = tree_bounds.Ensemble(str(model.trees))
    effects = [
        (e.term, e.coefficient)
        for e in model.smooth.effects
        if any(f.feature in _DEFENDER_WAYS and f.form != "missing" for f in e.term)
    ]
    smooth = all(
        len(term) == 1 and term[0].form in ("value", "log") and weight * _DEFENDER_WAYS[term[0].feature] <= 0
        for term, weight in effects
    )
    return smooth and all(ensemble.steps(name)[way > 0] <= 1e-12 for name, way in _DEFENDER_WAYS.items())


def _moved(
    question: str, shots: pd.DataFrame, places: list[tuple[float, float]], chances: Floats, proven: float | None
) -> Finding:
    at, to = ((float(x), float(y)) for x, y in places)
    before, after = chances.tolist()
    return Finding(
        question, abs(after - before), proven, at, to, (before, after), list(shots.loc[_near(shots, to), "shot_id"])
    )


def _near(shots: pd.DataFrame, place: Point) -> pd.Series:
    """On either side of the pitch."""
    return (
        np.hypot(shots["x"] - place[0], (shots["y"] - pitch.CENTRE_Y).abs() - abs(place[1] - pitch.CENTRE_Y))
        <= NEARBY_M
    )


def _cut(depth: Floats, aside: Floats, size_m: float) -> tuple[Floats, Floats]:
    cells = [_cells(tuple(deep), tuple(wide), size_m) for deep, wide in zip(depth, aside, strict=True)]
    return np.vstack([deep for deep, _ in cells]), np.vstack([wide for _, wide in cells])


def _cells(depth_m: tuple[float, float], aside_m: tuple[float, float], size_m: float) -> tuple[Floats, Floats]:
    """A rectangle cut into cells of at most this size: each one's two depths, and its two distances from the middle."""
    along, across = (np.linspace(*ends, int(np.ceil((ends[1] - ends[0]) / size_m)) + 1) for ends in (depth_m, aside_m))
    rows, columns = (index.ravel() for index in np.indices((len(along) - 1, len(across) - 1)))
    return np.c_[along[rows], along[rows + 1]], np.c_[across[columns], across[columns + 1]]


def _points(depth_m: Floats, aside_m: Floats) -> tuple[Floats, Floats]:
    return pitch.LENGTH_M - depth_m, pitch.CENTRE_Y + aside_m
