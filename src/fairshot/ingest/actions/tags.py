"""The tags that follow from where an action starts and ends. Providers' own marks for these are not used."""

import numpy as np

from fairshot import pitch, tables
from fairshot.ingest.actions.columns import TAG, Actions, Codes, Mask

_SWITCH_M = 35.0  # StatsBomb's 40 of 80 yards across are 34 m from a touchline, and 36.6 m in the middle
_SET_PIECE_PASSES = ("corner_crossed", "corner_short", "freekick_crossed", "freekick_short")


def from_coordinates(actions: Actions) -> Codes:
    route = actions.x, actions.y, actions.end_x, actions.end_y
    moved = actions.of_type("pass", "cross", "dribble") & actions.succeeded
    marked = {
        "switch": actions.of_type(*tables.PASS_TYPES) & (np.abs(actions.end_y - actions.y) >= _SWITCH_M),
        "cutback": _cutbacks(actions),
        "progressive": moved & pitch.is_progressive(*route),
        "box_entry": moved & pitch.enters_box(*route),
        **_deliveries(actions),
    }
    return np.asarray(sum(TAG[tag] * where for tag, where in marked.items()))


def _cutbacks(actions: Actions) -> Mask:
    """Played low and backwards, from near the goal line and wide of the six-yard box, into the box beyond it."""
    return np.asarray(
        actions.of_type("pass", "cross")
        & ~actions.tagged("high")
        & (actions.x > pitch.LENGTH_M - pitch.SIX_YARD_M)
        & (np.abs(actions.y - pitch.CENTRE_Y) > pitch.GOAL_WIDTH_M / 2 + pitch.SIX_YARD_M)
        & (actions.end_x < pitch.LENGTH_M - pitch.SIX_YARD_M)
        & pitch.in_box(actions.end_x, actions.end_y)
    )


def _deliveries(actions: Actions) -> dict[str, Mask]:
    """Where in the box a corner or a free kick from wide of the posts came down: the posts divide it in three."""
    aside_m, post_m = actions.y - pitch.CENTRE_Y, pitch.GOAL_WIDTH_M / 2
    delivered = (
        actions.of_type(*_SET_PIECE_PASSES) & pitch.in_box(actions.end_x, actions.end_y) & (abs(aside_m) > post_m)
    )
    towards_taker_m = (actions.end_y - pitch.CENTRE_Y) * np.sign(aside_m)
    return {
        "near_post": delivered & (towards_taker_m > post_m),
        "central": delivered & (np.abs(towards_taker_m) <= post_m),
        "far_post": delivered & (towards_taker_m < -post_m),
    }
