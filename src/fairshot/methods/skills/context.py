"""What was known before an attempt. Nothing here depends on how it ended.

A failed pass ends where it was stopped, so only its direction is used. Possessions and phases are left out too, since
they are worked out from what came next.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.methods.sequences.coding import OFF_THE_BALL, TAG, WORDS, Array, Columns, is_one_of

LONG_M = 30
_LATELY_S, _A_MOMENT_S, _LEAST_M = 15, 0.3, 0.5
LABELS = {
    "position": "Position",
    "their_position": "Opponent's position",
    "x": "Metres up the pitch",
    "wide_m": "Metres from the middle",
    "direction": "Direction",
    "off_goal": "Angle away from goal",
    "type": "Kind of pass",
    "high": "In the air",
    "headed": "Headed",
    "pressed": "Under pressure",
    "inswinging": "Inswinging",
    "went_long": "Kicked long",
    "before_by": "Who had the ball before",
    "ball": "Kind of pass that came",
    "ball_own": "It came from a team-mate",
    "ball_high": "It came in the air",
    "ball_m": "How far it came",
    "ball_forward_m": "How far forward it came",
    "opponent": "The opponent",
}
PLACE = ("x", "wide_m")
STRIKE = ("direction", "off_goal", "type", "high", "headed", "pressed", "before_by")
BALL = ("ball", "ball_own", "ball_high", "ball_m", "ball_forward_m")


def of_type(column: Columns, *types: str) -> Array:
    return is_one_of(column("type"), "type", types)


def last_before(column: Columns, candidates: Array, rows: Array, least_s: float = -np.inf) -> tuple[Array, Array]:
    """For each row, the latest candidate that is at least `least_s` earlier, and whether that was lately."""
    candidates, time = np.append(0, candidates), column("period_s")
    at = (np.searchsorted(candidates, rows) - 1).clip(0)
    for _ in range(3):
        at = (at - (time[rows] - time[candidates[at]] < least_s)).clip(0)
    last = candidates[at]
    gap_s = time[rows] - time[last]
    return last, (at > 0) & (column("stretch")[last] == column("stretch")[rows]) & (gap_s <= _LATELY_S) & (
        gap_s >= least_s
    )


def known_before(column: Columns, rows: Array, wanted: Sequence[str], duel: bool = False) -> pd.DataFrame:
    """In a `duel`, the pass that came is one from before it: the winner's header may be listed first."""
    x, y, team = (column(name)[rows] for name in ("x", "y", "team"))
    dx, dy = column("end_x")[rows] - x, column("end_y")[rows] - y
    length = np.hypot(dx, dy)
    # A pass that went out can lack an end, which would give its outcome away. It borrows the last known direction.
    heading = (
        pd.Series(np.arctan2(dy, dx) * np.where(y > pitch.CENTRE_Y, -1, 1)).where(length >= _LEAST_M).ffill().bfill()
    )
    wide_m = np.abs(y - pitch.CENTRE_Y)
    on_ball = np.flatnonzero(~of_type(column, *OFF_THE_BALL))
    before, lately = last_before(column, on_ball, rows)
    passes = np.flatnonzero(of_type(column, *tables.PASS_TYPES))
    ball, came = last_before(column, passes, rows, _A_MOMENT_S if duel else -np.inf)
    own_ball = column("team")[ball] == team
    from_x, from_y = (np.where(own_ball, column(name)[ball], size - column(name)[ball]) for name, size in _SIZES)

    def kinds(at: Array, known: Array | bool = True) -> pd.Categorical:
        return pd.Categorical.from_codes(np.where(known, column("type")[at], -1), WORDS["type"])

    def tagged(at: Array, tag: str) -> Array:
        return np.asarray(column("tags")[at] & TAG[tag] > 0)

    makers: dict[str, Callable[[], object]] = {
        "x": lambda: x,
        "wide_m": lambda: wide_m,
        "direction": lambda: np.degrees(heading),  # 0 is straight up the pitch, and positive is inwards
        "off_goal": lambda: np.degrees(np.arccos(np.cos(heading - np.arctan2(wide_m, pitch.LENGTH_M - x)))),
        "type": lambda: kinds(rows),
        "high": lambda: tagged(rows, "high"),
        "headed": lambda: is_one_of(column("body_part")[rows], "body_part", ["head"]),
        "pressed": lambda: tagged(rows, "under_pressure"),
        "inswinging": lambda: tagged(rows, "inswinging"),
        "went_long": lambda: ~(length < LONG_M),
        "before_by": lambda: pd.Categorical.from_codes(
            np.where(
                lately,
                (column("team")[before] == team) * (1 + (column("player")[before] == column("player")[rows])),
                -1,
            ),
            ["an opponent", "a team-mate", "the player"],
        ),
        "ball": lambda: kinds(ball, came),
        "ball_own": lambda: own_ball & came,
        "ball_high": lambda: tagged(ball, "high") & came,
        "ball_m": lambda: np.where(came, np.hypot(x - from_x, y - from_y), np.nan),
        "ball_forward_m": lambda: np.where(came, x - from_x, np.nan),
    }
    table = pd.DataFrame({name: makers[name]() for name in wanted})
    return table.astype(dict.fromkeys(table.select_dtypes(exclude="category"), np.float32))


_SIZES = (("x", pitch.LENGTH_M), ("y", pitch.WIDTH_M))
