"""What came before each shot, alike for goals and misses. Providers' own marks are given more strictly for goals."""

import math

import numpy as np
from numpy.typing import NDArray

from fairshot import pitch, tables
from fairshot.ingest.actions.columns import Actions, Codes, Mask, Numbers, following, previous
from fairshot.ingest.actions.possessions import IN_CONTROL, SET_PIECE_S, had_the_ball

LEAD_UP_S = 5.0
_RECENT_S, _QUICKEST_PASS_S, _FASTEST_PASS_MPS = 10.0, 0.5, 35.0
Words = NDArray[np.object_]

_AFTER_RESTART = {
    **dict.fromkeys(("corner_crossed", "corner_short"), "corner"),
    **dict.fromkeys(("freekick_crossed", "freekick_short", "shot_freekick"), "set_piece"),
    "throw_in": "throw_in",
}
_LEAD_UPS = {
    **dict.fromkeys(tables.SHOT_TYPES, "rebound"),
    "take_on": "take_on",
    "recovery": "loose_ball",
    "interception": "loose_ball",
}


def situations(actions: Actions) -> Words:
    taken = previous(actions.of_type(*tables.RESTARTS))
    return _meanings(actions, taken, _still_on(actions, taken), _AFTER_RESTART, "open_play")


def in_own_set_piece(actions: Actions) -> Mask:
    """For a provider that says itself how the possession began."""
    return _still_on(actions, actions.own_previous(actions.of_type(*_AFTER_RESTART, "shot_penalty")))


def _still_on(actions: Actions, taken: Codes) -> Mask:
    """A set piece is over after a while, or when the other side has had the ball."""
    had, first = had_the_ball(actions), actions.team == actions.team[:1]
    lost = actions.by_side(previous(had & ~first), previous(had & first))
    return np.asarray(actions.near(taken, SET_PIECE_S) & (lost < taken))


def lead_ups(actions: Actions) -> Words:
    last = actions.own_previous(actions.of_type(*_LEAD_UPS, *tables.PASS_TYPES))
    return _meanings(actions, last, actions.of_type("shot") & actions.near(last, LEAD_UP_S), _LEAD_UPS, "none")


def carried_m(actions: Actions) -> Numbers:
    """How far the shooter ran with the ball straight before shooting."""
    last = actions.own_previous(actions.plays)
    ran = actions.of_type("dribble")[last] & (actions.player[last] == actions.player) & actions.near(last, SET_PIECE_S)
    length_m = np.nan_to_num(np.hypot(actions.end_x - actions.x, actions.end_y - actions.y))
    return np.where(ran & actions.of_type("shot"), length_m[last], 0.0)


def approaches(actions: Actions, timed: bool) -> dict[int, dict[str, float]]:
    """How the ball came to each shot, by its row: the columns of `shots` that are known for it.

    `timed` is for a provider that times goals as it does other shots. Opta's are a second later, when the ball has
    crossed the line, so there any time up to a shot would give its outcome away.
    """
    columns, rows = _approach(actions, timed), np.flatnonzero(actions.of_type(*tables.SHOT_TYPES))
    values = np.column_stack([column[rows] for column in columns.values()]).tolist()
    return {
        at: {name: value for name, value in zip(columns, own, strict=True) if not math.isnan(value)}
        for at, own in zip(rows.tolist(), values, strict=True)
    }


def _approach(actions: Actions, timed: bool) -> dict[str, Numbers]:
    passes = actions.of_type(*tables.PASS_TYPES)
    last, duel = actions.own_previous(passes), actions.own_previous(actions.of_type("aerial"))
    recent = actions.near(last, _RECENT_S)
    loose_since = previous(passes | actions.of_type(*tables.SHOT_TYPES, "clearance"))
    contested = actions.headed & (duel > loose_since) & (actions.player[duel] == actions.player)
    columns = {
        "pass_high": np.where(recent & actions.tagged("high").any(), actions.tagged("high")[last], np.nan),
        "contested": np.where(actions.of_type("aerial").any(), contested, np.nan),
        "advance_m": _advance_m(actions),
    }
    if not timed:
        return columns
    met = following(actions.of_type(*IN_CONTROL))
    flight_s = np.maximum(actions.time_s[met] - actions.time_s, _QUICKEST_PASS_S)
    speed = np.minimum(np.hypot(actions.end_x - actions.x, actions.end_y - actions.y) / flight_s, _FASTEST_PASS_MPS)
    pressures, first = actions.of_type("pressure"), actions.team == actions.team[:1]
    pressed = actions.by_side(previous(pressures & ~first), previous(pressures & first))
    since_s = np.where(actions.near(pressed, _RECENT_S), actions.time_s - actions.time_s[pressed], _RECENT_S)
    return columns | {
        "pass_speed_mps": np.where(recent, speed[last], np.nan),
        "since_pressure_s": np.where(pressures.any(), np.abs(since_s), np.nan),
    }


def _advance_m(actions: Actions) -> Numbers:
    """From the first touch of the five seconds up to the previous one. The action's own time plays no part."""
    touches = actions.plays & ~actions.of_type("pressure", "dribble") & ~np.isnan(actions.x)
    last, rows = previous(touches), np.flatnonzero(touches)
    if not len(rows):
        return np.full(len(actions), np.nan)
    clock_s = np.maximum.accumulate(actions.period[rows] * 1e5 + actions.time_s[rows])
    first = rows[np.searchsorted(clock_s, clock_s[np.searchsorted(rows, last)] - LEAD_UP_S)]
    from_x = np.where(actions.team[first] == actions.team, actions.x[first], pitch.LENGTH_M - actions.x[first])
    in_play = actions.near(last, SET_PIECE_S) & ~actions.of_type(*tables.RESTARTS)
    return np.where(in_play, actions.x - from_x, 0.0)


def _meanings(actions: Actions, others: Codes, counts: Mask, by_type: dict[str, str], otherwise: str) -> Words:
    words = np.array([*(by_type.get(kind, otherwise) for kind in tables.ACTION_TYPES), otherwise], object)
    return words[np.where(counts, actions.type[others], len(words) - 1)]
