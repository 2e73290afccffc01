"""Corners, free kicks and long throws: where each went, who got to it first, and the shots that followed."""

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.methods.style.chances import chances
from fairshot.methods.style.play import NONE, Play
from fairshot.questions import Step

LONG_THROW_M = 20
KINDS = {
    "corner": Step(type="corner"),
    "free_kick": Step(type=("freekick_crossed", "freekick_short"), end="box"),
    "long_throw": Step(type="throw_in", end="box", length_m=(LONG_THROW_M, 2 * pitch.LENGTH_M)),
    "direct": Step(type="shot_freekick"),
}
TARGETS = ("near_post", "central", "far_post")
SWINGS = ("inswinging", "outswinging", "straight")
FEET = ("left_foot", "right_foot")
_IN_THE_AIR_S = 6
_LEAST_KICKS, _ONE_FOOTED = 3, 0.7


def set_pieces(play: Play) -> pd.DataFrame:
    """By the row of each: `kind`, `target`, the row that `met` it, whose `contact` that was, and `shots` from it.

    The first contact is the next touch of the ball, whatever the provider calls a completed pass. A short corner and a
    direct shot have none, and it is `nobody`'s where the ball goes dead.
    """
    found = [play.find(step) for step in KINDS.values()]
    rows = np.concatenate(found)
    kind = np.repeat(list(KINDS), list(map(len, found)))
    short = play.is_a("type", "corner_short")[rows]
    met = play.following(~play.is_a("type", "pressure", *tables.CONTEXT_TYPES), rows)
    live = (play.apart_s(rows, met) <= _IN_THE_AIR_S) & ~play.is_a("type", "foul", *tables.RESTARTS)[met]
    contact = np.where(live, np.where(play["team"][met] == play["team"][rows], "attack", "defence"), "nobody")
    delivered = ~short & (kind != "direct")
    targets = [short, *(play.tagged(tag)[rows] for tag in TARGETS), np.isnan(play["end_x"][rows])]
    return pd.DataFrame(
        {
            "kind": kind,
            "target": np.select(targets, ["short", *TARGETS, "unknown"], "elsewhere"),
            "met": np.where(live & delivered, met, NONE),
            "contact": np.where(delivered, contact, ""),
            "shots": play.once(chances)["origin"].value_counts().reindex(rows, fill_value=0).to_numpy(),
        },
        rows,
    ).sort_index()


def described(play: Play, feet: pd.Series) -> pd.DataFrame:
    """As `Play.table`, with those columns, the attacker's `side`, `first_id`, and a corner's `swing`.

    Where the swing is not stated it is `guessed` from the foot: that of the kick, or else the taker's among `feet`.
    """
    taken = play.once(set_pieces)
    rows = taken.index.to_numpy()
    table = play.table(rows).join(taken).assign(first_id=play.who("player", taken["met"].to_numpy()))
    left = table["y"] > pitch.CENTRE_Y
    foot = table["body_part"].where(table["body_part"].isin(FEET), table["player_id"].map(feet))
    by_foot = ((foot == "right_foot") == left).map({True: SWINGS[0], False: SWINGS[1]}).where(foot.notna())
    stated = pd.Series(np.select([play.tagged(tag)[rows] for tag in SWINGS], SWINGS, ""), rows).replace("", None)
    crossed = (table["kind"] == "corner") & (table["target"] != "short") & table["y"].notna()
    return table.assign(
        side=left.map({True: "left", False: "right"}).where(table["y"].notna(), "unknown"),
        swing=stated.fillna(by_foot).where(crossed).astype("str"),
        guessed=crossed & stated.isna() & by_foot.notna(),
    )


def stronger_feet(shots: pd.DataFrame) -> pd.Series:
    """By player, of those who mostly shoot with one."""
    kicks = shots[tables.stated_body_parts(shots).isin(FEET)]
    left = (kicks["body_part"] == FEET[0]).groupby(kicks["player_id"]).agg(["mean", "size"])
    share = left.loc[left["size"] >= _LEAST_KICKS, "mean"]
    return (share[np.maximum(share, 1 - share) >= _ONE_FOOTED] > 0.5).map(dict(zip((True, False), FEET, strict=True)))


def placement(penalties: pd.DataFrame) -> pd.Series:
    """`left`, `middle` or `right` as the taker sees it: the goal in thirds, with a miss on its side."""
    aside_m = penalties["end_y"] - pitch.CENTRE_Y
    third = pd.cut(aside_m, [-np.inf, -pitch.GOAL_WIDTH_M / 6, pitch.GOAL_WIDTH_M / 6, np.inf], labels=False)
    return third.map({0: "right", 1: "middle", 2: "left"}).astype("str")
