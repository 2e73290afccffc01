"""Shots worth a second look: the model's biggest surprises, and likely slips in tagging."""

import numpy as np
import pandas as pd

from fairshot import pitch, tables

_MOST_SURPRISES = 50


def surprises(shots: pd.DataFrame) -> pd.DataFrame:
    """The least likely goals and the most likely misses, in turn, with `why`."""
    goals = shots[(shots["goal"] == 1) & (shots["xg"] < 0.05)].nsmallest(_MOST_SURPRISES // 2, "xg")
    misses = shots[(shots["goal"] == 0) & (shots["xg"] > 0.5)].nlargest(_MOST_SURPRISES // 2, "xg")
    both = [goals.assign(why="A goal from almost nothing"), misses.assign(why="A big chance missed")]
    return pd.concat([table.reset_index(drop=True) for table in both]).sort_index(kind="stable").reset_index(drop=True)


def likely_errors(shots: pd.DataFrame, frames: pd.DataFrame) -> pd.DataFrame:
    """Shots whose tags hardly fit together, the least plausible kind first, with `why`. Penalties have no `xg`."""
    x, y = shots["x"], shots["y"]
    distance = pitch.distance_to_goal_m(x, y)
    keepers = frames[frames["keeper"] & ~frames["teammate"]].drop_duplicates("shot_id").set_index("shot_id")
    keeper_x = keepers["x"].reindex(shots["shot_id"]).to_numpy()
    off_the_spot = np.hypot(pitch.LENGTH_M - pitch.PENALTY_SPOT_M - x, pitch.CENTRE_Y - y)
    checks = {
        "A header from over 25 m": (tables.stated_body_parts(shots) == "head") & (distance > 25),
        "A penalty away from the spot": (shots["situation"] == "penalty") & (off_the_spot > 2),
        "The same shot twice": shots.duplicated(["match_id", "player_id", "minute", "elapsed_s", "x", "y", "outcome"])
        & x.notna(),
        "From the shooter's own third": x < pitch.LENGTH_M / 3,
        "A keeper far from goal, behind the shooter": (keeper_x < pitch.LENGTH_M - 30) & (keeper_x < x - 15),
        "A direct free kick inside the box": (shots["situation"] == "free_kick")
        & pitch.in_box(x - 1, y)
        & (abs(y - pitch.CENTRE_Y) < 19),
        "A goal from the touchline: perhaps a cross": (shots["goal"] == 1) & (abs(y - pitch.CENTRE_Y) > 25) & (x > 88),
        "The provider's xG is far from ours": (shots["own_xg"] - shots["provider_xg"]).abs() > 0.5,
    }
    return (
        pd.concat([shots[flag].assign(why=why) for why, flag in checks.items()])
        .drop_duplicates("shot_id")
        .reset_index(drop=True)
    )
