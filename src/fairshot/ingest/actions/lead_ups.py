"""What came before each shot, alike for goals and misses. Providers' own marks are given more strictly for goals."""

import numpy as np
from numpy.typing import NDArray

from fairshot import tables
from fairshot.ingest.actions.columns import Actions, Codes, Mask, Numbers, previous
from fairshot.ingest.actions.possessions import SET_PIECE_S, had_the_ball

LEAD_UP_S = 5.0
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


def _meanings(actions: Actions, others: Codes, counts: Mask, by_type: dict[str, str], otherwise: str) -> Words:
    words = np.array([*(by_type.get(kind, otherwise) for kind in tables.ACTION_TYPES), otherwise], object)
    return words[np.where(counts, actions.type[others], len(words) - 1)]
