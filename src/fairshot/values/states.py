"""The game state after each action, and what followed it."""

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.values import stream

WINDOW = 10
CLOCK = "clock"
_LOOKS_BACK = 2
_STOPPAGE_S = 30


def labels(rows: pd.DataFrame) -> pd.DataFrame:
    """Whether the acting team `scores`, and `concedes`, in the ten actions of this spell that start with this one."""
    goal = rows["goal"].to_numpy()
    scores, concedes = np.zeros((2, len(rows)), dtype=bool)
    for steps in range(WINDOW):
        other, found = stream.later(rows, steps)
        ours = found * goal[other] * np.where(stream.same_team(rows, other), 1, -1)
        scores, concedes = scores | (ours > 0), concedes | (ours < 0)
    return pd.DataFrame({"scores": scores, "concedes": concedes}, rows.index)


def features(rows: pd.DataFrame, clock_step_min: int | None = None) -> pd.DataFrame:
    """Of an action and the two before it, seen from its team. Nobody's identity is among them.

    Nor is the clock, unless a stress test asks for it in steps: trees learn jumps in it, as Davis et al. found.
    """
    kind = rows["type"]
    code, success = kind.cat.codes.to_numpy(), (rows["result"] == "success").to_numpy()
    x, y, end_x, end_y = (rows[column].to_numpy() for column in ("x", "y", "end_x", "end_y"))
    found = pd.DataFrame(
        {
            "type": code,
            "shot": kind.isin(tables.SHOT_TYPES),
            "foul": kind.isin(("foul", "yellow_card", "red_card")),
            "success": success,
            "head": rows["head"],
            "x": x,
            "off_centre": np.abs(y - pitch.CENTRE_Y),
            "end_x": end_x,
            "end_off_centre": np.abs(end_y - pitch.CENTRE_Y),
            "end_distance": pitch.distance_to_goal_m(end_x, end_y),
            "end_angle": pitch.goal_angle(end_x, end_y),
            "end_own_distance": pitch.distance_to_goal_m(pitch.LENGTH_M - end_x, end_y),
            "gain": end_x - x,
            "length": np.hypot(end_x - x, end_y - y),
            "lead": rows["lead"].clip(-2, 2),
        },
        dtype=np.float32,
    )
    elapsed_s = rows["elapsed_s"].to_numpy()
    for steps in range(1, _LOOKS_BACK + 1):
        other, known = stream.earlier(rows, steps)
        from_x, from_y = stream.place(rows, "x", other), stream.place(rows, "y", other)
        before = {
            "type": np.where(known, code[other], -1),
            "success": known & success[other],
            "same_team": stream.same_team(rows, other),
            "off_centre": np.abs(from_y - pitch.CENTRE_Y),
            "gain": x - from_x,
            "seconds": np.clip(elapsed_s - elapsed_s[other], 0, _STOPPAGE_S),
        }
        for name, values in before.items():
            found[f"{name}_{steps}"] = values.astype(np.float32)
    if clock_step_min:
        found[CLOCK] = (rows["minute"].clip(upper=89) // clock_step_min * clock_step_min).astype(np.float32)
    return found


def fresh(rows: pd.DataFrame) -> pd.Series:
    """Whether an action starts from a dead ball, so that the state after the last one says little about it."""
    other, known = stream.earlier(rows, 1)
    waited_s = rows["elapsed_s"] - rows["elapsed_s"].to_numpy()[other]
    return rows["type"].isin(tables.RESTARTS) | ~known | (waited_s > _STOPPAGE_S)
