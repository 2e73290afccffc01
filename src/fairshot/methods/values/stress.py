"""Where VAEP should not be trusted: what the clock alone does to it, and actions unlike any that it learnt from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot.methods.values import states, stream, vaep
from fairshot.stats import familiarity
from fairshot.stats.fitting import tree_bounds

GEOMETRY = ["x", "y", "end_x", "end_y", "from_x", "from_y"]
_TRIED = 300  # in each fold: as many at random, and as many again from near either goal
_NEAR_GOAL_M = 14
_MOST_STEPS_PROVEN = 6  # Veritas takes up to two seconds for each
_PEERS = 4_000


@dataclass(frozen=True)
class ClockTest:
    minutes: list[float]
    worst: int  # the position of the action whose value moves most
    curve: list[float]  # its value at each of the minutes
    tried: int
    usual_swing: float  # the median, over actions drawn at random, of the highest value less the lowest
    largest: dict[
        str, float
    ]  # the largest step from one minute to the next: of the `value`, and of each label's chance
    proven: dict[str, float]  # for each label, a step that no state can exceed


def clock_test(rows: pd.DataFrame, step_min: int, report: Callable[[float], None] = lambda _: None) -> ClockTest:
    """Models are given the clock in steps, and real actions that they did not see are valued again at each step.

    A step of d in log-odds moves a chance by tanh(d / 4) at most, which turns Veritas's bound into a probability.
    """
    features, (last, _) = states.features(rows, step_min), stream.earlier(rows, 1)
    minutes = np.arange(0, 90, step_min, dtype=np.float32)
    in_play, ours = (~states.fresh(rows) & (rows["goal"] == 0)).to_numpy(), stream.same_team(rows, last)
    near = (features[["end_distance", "end_own_distance"]].min(axis=1) < _NEAR_GOAL_M).to_numpy()
    rng, proven = np.random.default_rng(0), dict[str, float]()
    tried, at_random, curves, chances = [], [], [], []
    for fold, models in vaep.by_fold(rows, features):
        if not (own := (rows["fold"] == fold).to_numpy()).any():
            continue
        anywhere, close = (rng.permutation(np.flatnonzero(own & in_play & where))[:_TRIED] for where in (True, near))
        chosen = np.concatenate([anywhere, close])
        after, before = (
            models.chances(
                features.iloc[np.repeat(at, len(minutes))].assign(**{states.CLOCK: np.tile(minutes, len(at))})
            ).reshape(len(at), len(minutes), -1)
            for at in (chosen, last[chosen])
        )
        turned = np.where(ours[chosen], 1, -1)[:, None]
        curves.append(after @ [1, -1] - turned * (before @ [1, -1]))
        chances.append(after)
        tried += list(chosen)
        at_random += [True] * len(anywhere) + [False] * len(close)
        if tree_bounds.available() and len(minutes) <= _MOST_STEPS_PROVEN:
            for label, booster in zip(vaep.LABELS, models.boosters, strict=True):
                step = max(tree_bounds.Ensemble(booster.model_to_string()).steps(states.CLOCK))
                proven[label] = max(proven.get(label, 0), float(np.tanh(step / 4)))
        report(len(curves) / rows["fold"].nunique())
    values = np.concatenate(curves)
    steps = np.abs(np.diff(np.concatenate(chances), axis=1)).max(axis=(0, 1))
    largest = dict(zip(vaep.LABELS, steps.tolist(), strict=True)) | {"value": float(np.abs(np.diff(values)).max())}
    swing = np.ptp(values, axis=1)
    worst = int(swing.argmax())
    usual = float(np.median(swing[at_random]))
    return ClockTest(minutes.tolist(), int(tried[worst]), values[worst].tolist(), len(tried), usual, largest, proven)


def with_geometry(rows: pd.DataFrame) -> pd.DataFrame:
    """With where the action before started."""
    last, _ = stream.earlier(rows, 1)
    return rows.assign(from_x=stream.place(rows, "x", last), from_y=stream.place(rows, "y", last))


def peers_among(every: pd.DataFrame) -> pd.DataFrame:
    """As many actions of each type as `unfamiliar` looks at."""
    drawn = [own.sample(min(len(own), _PEERS), random_state=0) for _, own in every.groupby("type", observed=True)]
    return pd.concat([every[:0], *drawn])


def limits(every: pd.DataFrame) -> pd.Series:
    """By type, the remoteness that one action in a hundred exceeds."""
    by_type = {kind: peers_among(own) for kind, own in every.groupby("type", observed=True)}
    remote = {kind: familiarity.remoteness(peers[GEOMETRY], peers["fold"]) for kind, peers in by_type.items()}
    return pd.Series({kind: familiarity.limit(own) for kind, own in remote.items()}, dtype=float)


def unfamiliar(chosen: pd.DataFrame, every: pd.DataFrame, known_limits: pd.Series | None = None) -> pd.Series:
    """Whether each action is further from those of its type in the other folds than 99 in 100 are, in `GEOMETRY`.

    So is every action of a type that the other folds have too few of.
    """
    flagged, limit = pd.Series(True, chosen.index), limits(every) if known_limits is None else known_limits
    for kind, own in chosen.groupby("type", observed=True):
        peers = peers_among(every[every["type"] == kind])
        space = familiarity.Space.of(peers[GEOMETRY])
        points = space.points(peers[GEOMETRY])
        for at, point, fold in zip(own.index, space.points(own[GEOMETRY]), own["fold"], strict=True):
            apart = np.linalg.norm(points[peers["fold"].to_numpy() != fold] - point, axis=1)
            if len(apart) >= familiarity.LEAST_ROWS:
                flagged[at] = bool(np.sort(apart)[: familiarity.NEIGHBOURS].mean() > limit[kind])
    return flagged
