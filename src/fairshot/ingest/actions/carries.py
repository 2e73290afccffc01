"""Runs with the ball, for the providers that do not record them."""

import numpy as np

from fairshot import tables
from fairshot.ingest.actions.columns import NONE, RESULT, TYPE, Actions, previous

_SHORTEST_M, _LONGEST_M, _LONGEST_S = 3, 60, 10


def with_carries(actions: Actions) -> Actions:
    """SPADL's rule: the ball was carried if it moved far enough between two actions of one team, and soon enough."""
    before = previous(actions.plays)
    ended = ~np.isnan(actions.end_x)
    x, y = np.where(ended, actions.end_x, actions.x)[before], np.where(ended, actions.end_y, actions.y)[before]
    length_m = np.hypot(actions.x - x, actions.y - y)
    carried = (
        actions.near(before)
        & (actions.team[before] == actions.team)
        & (actions.succeeded & ~actions.of_type("dribble", *tables.SHOT_TYPES))[before]
        & actions.of_type("pass", "cross", "shot", "take_on", "bad_touch")
        & ~actions.headed
        & (actions.time_s - actions.time_s[before] < _LONGEST_S)
        & (length_m >= _SHORTEST_M)
        & (length_m <= _LONGEST_M)
    )
    # Each such action is doubled, and the first of the two becomes the carry.
    both = actions[np.repeat(np.arange(len(actions)), 1 + carried)]
    at = np.flatnonzero(carried) + np.arange(carried.sum())
    both.id[at] += "-carry"
    both.time_s[at] = ((actions.time_s[before] + actions.time_s) / 2)[carried]
    both.type[at], both.result[at], both.tags[at] = TYPE["dribble"], RESULT["success"], 0
    both.body_part[at] = both.recipient[at] = NONE
    both.end_x[at], both.end_y[at], both.x[at], both.y[at] = both.x[at], both.y[at], x[carried], y[carried]
    return both.in_time_order()
