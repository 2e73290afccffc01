"""The kind of move that led to each shot."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.methods.style.play import NONE, Play
from fairshot.questions import TYPE_GROUPS

LONG_M = 32  # 35 yards
HIGH_X = pitch.LENGTH_M - 40
_AFTER_REGAIN_S, _AFTER_CROSS_S = 15, 5


class Kind(NamedTuple):
    label: str
    phrase: str  # follows "shots"
    takes: str = "pass"  # the type of action by which it is told


# The first that fits counts. Left and right are the attacker's.
KINDS = {
    "corner": Kind("Corners", "from corners", "corner"),
    "free_kick": Kind("Free kicks", "from free kicks", "free_kick"),
    "throw_in": Kind("Throw-ins", "from throw-ins", "throw_in"),
    "high_regain": Kind("Balls won high up", "after balls won high up"),
    "counter": Kind("Counter-attacks", "on the counter"),
    "left_cross": Kind("Crosses from the left", "from crosses on the attacker's left", "cross"),
    "right_cross": Kind("Crosses from the right", "from crosses on the attacker's right", "cross"),
    "long_shot": Kind("Long shots", "from outside the box in open play"),
    "long_ball": Kind("Long balls", "from long balls"),
    "passing": Kind("Passing into the box", "from passing into the box"),
    "loose": Kind("Loose balls and solo runs", "from loose balls and solo runs"),
}


def chances(play: Play) -> pd.DataFrame:
    """By the row of each shot other than a penalty: its `kind`, and the rows that led to it.

    `origin` is the restart, the regain, the cross or the last pass, as suits the kind; `passer` is the last pass.
    """
    is_shot = play.is_a("type", *tables.SHOT_TYPES)
    shots = np.flatnonzero(is_shot & ~play.is_a("type", "shot_penalty"))

    def own(marked: np.ndarray) -> np.ndarray:
        rows = play.latest(marked, shots, "possession")
        return np.where(play["team"][rows] == play["team"][shots], rows, NONE)

    restart, regain = play.latest(play.is_a("type", *tables.RESTARTS), shots), own(play.tagged("regain"))
    cross, key_pass = own(play.is_a("type", "cross") | play.tagged("cutback")), own(play.tagged("key_pass"))
    key_pass = np.where(key_pass > np.append(NONE, shots[:-1]), key_pass, NONE)  # or it was an earlier shot's
    set_piece = play.is_a("phase", "set_piece")[shots] & (play["team"][restart] == play["team"][shots])
    crossed = play.apart_s(shots, cross) <= _AFTER_CROSS_S
    length_m = np.hypot(play["end_x"][key_pass] - play["x"][key_pass], play["end_y"][key_pass] - play["y"][key_pass])
    tests = [
        *((set_piece & play.is_a("type", *TYPE_GROUPS[it])[restart], restart) for it in ("corner", "free_kick")),
        (set_piece & play.is_a("type", "throw_in")[restart], restart),
        ((play.apart_s(shots, regain) <= _AFTER_REGAIN_S) & (play["x"][regain] >= HIGH_X), regain),
        (play.is_a("phase", "counter")[shots], regain),
        (crossed & (play["y"][cross] > pitch.CENTRE_Y), cross),
        (crossed, cross),
        (~pitch.in_box(play["x"][shots], play["y"][shots]) & ~np.isnan(play["x"][shots]), key_pass),
        ((key_pass != NONE) & (length_m >= LONG_M), key_pass),
        (key_pass != NONE, key_pass),
        (np.ones(len(shots), bool), key_pass),
    ]
    fits, origins = map(list, zip(*tests, strict=True))
    columns = {"kind": np.select(fits, list(KINDS), ""), "origin": np.select(fits, origins), "passer": key_pass}
    return pd.DataFrame(columns, shots)


def described(play: Play) -> pd.DataFrame:
    """As `Play.table`, with `kind`, `passer_id`, the origin's `from_x` and `from_y`, and the move's `passes`."""
    made = play.once(chances)
    shots, origin = made.index.to_numpy(), made["origin"].to_numpy()
    passes = (play.is_a("type", *tables.PASS_TYPES) & play["has_ball"]).cumsum()
    return play.table(shots).assign(
        kind=made["kind"],
        origin=origin,
        passer_id=play.who("player", made["passer"].to_numpy()),
        passes=passes[shots] - np.append(0, passes)[np.searchsorted(play["possession"], play["possession"][shots])],
        **{f"from_{name}": np.where(origin == NONE, np.nan, play[name][origin]) for name in "xy"},
    )
