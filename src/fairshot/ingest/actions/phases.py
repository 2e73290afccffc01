"""The phase of play. It is that of the team in possession, so a tackle on a counter-attack is in the `counter`."""

import numpy as np

from fairshot import pitch, tables
from fairshot.ingest.actions.columns import NONE, PHASE, Actions, Codes, Mask, latest
from fairshot.ingest.actions.possessions import IN_CONTROL, SET_PIECE_S, Possessions, kick_offs

_THIRD_M = pitch.LENGTH_M / 3
_COUNTER_S = 20.0
_COUNTER_GAIN_M, _COUNTER_DIRECTNESS = 16.5, 0.75  # StatsBomb's 18 yards, and its share of the ball's path
_COUNTER_M_PER_S = 5.0


def phases(actions: Actions, held: Possessions) -> Codes:
    """Outside set pieces and counter-attacks, it goes by the third in which the action starts."""
    attacking = actions.team == held.team
    x = np.where(attacking, actions.x, pitch.LENGTH_M - actions.x)
    placed = latest(~np.isnan(x))
    x = np.where((placed != NONE) & (held.number[placed] == held.number), x[placed], np.nan)
    where = {
        "set_piece": _in_set_piece(actions, held),
        "counter": _in_counter(actions, held, attacking & actions.of_type(*IN_CONTROL) & ~np.isnan(actions.x)),
        "build_up": x < _THIRD_M,
        "progression": x < 2 * _THIRD_M,
        "final_third": x >= 2 * _THIRD_M,
    }
    phase = np.select(list(where.values()), [PHASE[name] for name in where], NONE)
    return np.where((held.team == NONE) | actions.of_type("card", "substitution"), NONE, phase)


def _in_set_piece(actions: Actions, held: Possessions) -> Mask:
    """A restart other than a goal kick, and what follows one that is taken in the final third or reaches the box."""
    restarts = actions.of_type(*tables.RESTARTS)
    dead_ball, taken = restarts & ~actions.of_type("goalkick"), latest(restarts)
    threatens = dead_ball & ((actions.x >= 2 * _THIRD_M) | pitch.in_box(actions.end_x, actions.end_y))
    lasts = threatens[taken] & actions.near(taken, SET_PIECE_S) & (held.number[taken] == held.number)
    return np.asarray(dead_ball | lasts)


def _in_counter(actions: Actions, held: Possessions, on_ball: Mask) -> Mask:
    """A possession, won in open play outside the final third, that goes straight up the pitch at a run."""
    if not len(rows := np.flatnonzero(on_ball)):
        return on_ball
    number, x, y = held.number[rows], actions.x[rows], actions.y[rows]
    begins = np.diff(number, prepend=NONE - 1) != 0
    first, last = np.flatnonzero(begins), np.flatnonzero(np.roll(begins, -1))
    path_m = np.hypot(x - np.roll(x, 1), y - np.roll(y, 1)).cumsum()
    gained_m, start = x[last] - x[first], rows[first]
    counters = (
        ~(actions.of_type(*tables.RESTARTS) | kick_offs(actions))[start]
        & (x[first] < 2 * _THIRD_M)
        & (gained_m >= np.maximum(_COUNTER_GAIN_M, _COUNTER_DIRECTNESS * (path_m[last] - path_m[first])))
        & (gained_m >= _COUNTER_M_PER_S * (actions.time_s[rows[last]] - actions.time_s[start]))
    )
    start = latest(np.diff(held.number, prepend=NONE - 1) != 0)
    return np.asarray(np.isin(held.number, number[first[counters]]) & actions.near(start, _COUNTER_S))
