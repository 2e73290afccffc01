"""The game state after each action, and what followed it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairshot import pitch, tables
from fairshot.methods.values import stream

WINDOW = 10
CLOCK = "clock"
_LOOKS_BACK = 2
_STOPPAGE_S = 30


def labels(rows: pd.DataFrame) -> pd.DataFrame:
    """Whether the acting team `scores`, and `concedes`, in the ten actions of this spell that start with this one."""
    goal = rows["goal"].to_numpy()
    scores, concedes = np.zeros((2, len(rows)), dtype=bool)
    for steps in range(WINDOW):
        other, exists = stream.later(rows, steps)
        ours = exists * goal[other] * np.where(stream.same_team(rows, other), 1, -1)
        scores, concedes = scores | (ours > 0), concedes | (ours < 0)
    return pd.DataFrame({"scores": scores, "concedes": concedes}, rows.index)


def features(rows: pd.DataFrame, clock_step_min: int | None = None) -> pd.DataFrame:
    """Of an action and the two before it, seen from its team. Nobody's identity is among them.

    Nor is the clock, unless a stress test asks for it in steps: trees learn jumps in it, as Davis et al. found.
    """
    # Each column is narrowed as it is made: thousands of matches have millions of rows.
    columns = {name: np.asarray(values, np.float32) for name, values in _features(rows, clock_step_min)}
    return pd.DataFrame(columns, rows.index, copy=False)


def _features(rows: pd.DataFrame, clock_step_min: int | None) -> Iterator[tuple[str, ArrayLike]]:
    kind = rows["type"]
    code, success = kind.cat.codes.to_numpy(), (rows["result"] == "success").to_numpy()
    x, y, end_x, end_y = (rows[column].to_numpy() for column in ("x", "y", "end_x", "end_y"))
    yield "type", code
    yield "shot", kind.isin(tables.SHOT_TYPES)
    yield "foul", kind.isin(("foul", "yellow_card", "red_card"))
    yield "success", success
    yield "head", rows["head"]
    yield "x", x
    yield "off_centre", np.abs(y - pitch.CENTRE_Y)
    yield "end_x", end_x
    yield "end_off_centre", np.abs(end_y - pitch.CENTRE_Y)
    yield "end_distance", pitch.distance_to_goal_m(end_x, end_y)
    yield "end_angle", pitch.goal_angle(end_x, end_y)
    yield "end_own_distance", pitch.distance_to_goal_m(pitch.LENGTH_M - end_x, end_y)
    yield "gain", end_x - x
    yield "length", np.hypot(end_x - x, end_y - y)
    yield "lead", rows["lead"].clip(-2, 2)
    elapsed_s = rows["elapsed_s"].to_numpy()
    for steps in range(1, _LOOKS_BACK + 1):
        other, known = stream.earlier(rows, steps)
        yield f"type_{steps}", np.where(known, code[other], -1)
        yield f"success_{steps}", known & success[other]
        yield f"same_team_{steps}", stream.same_team(rows, other)
        yield f"off_centre_{steps}", np.abs(stream.place(rows, "y", other) - pitch.CENTRE_Y)
        yield f"gain_{steps}", x - stream.place(rows, "x", other)
        yield f"seconds_{steps}", np.clip(elapsed_s - elapsed_s[other], 0, _STOPPAGE_S)
    if clock_step_min:
        yield CLOCK, rows["minute"].clip(upper=89) // clock_step_min * clock_step_min


def fresh(rows: pd.DataFrame) -> pd.Series:
    """Whether an action starts from a dead ball, so that the state after the last one says little about it."""
    other, known = stream.earlier(rows, 1)
    waited_s = rows["elapsed_s"] - rows["elapsed_s"].to_numpy()[other]
    return rows["type"].isin(tables.RESTARTS) | ~known | (waited_s > _STOPPAGE_S)
