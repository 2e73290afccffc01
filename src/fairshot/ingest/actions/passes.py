"""Who received a pass, and which pass set up a shot."""

import numpy as np

from fairshot import tables
from fairshot.ingest.actions.columns import NONE, Actions, Codes, following, latest, previous
from fairshot.ingest.actions.possessions import IN_CONTROL, SET_PIECE_S

_RECEIVED_S = 15.0


def recipients(actions: Actions) -> Codes:
    """Of completed passes: whom the provider names, or else the team-mate who is next on the ball.

    A substitution's is the player who came on.
    """
    taker = following(actions.of_type(*IN_CONTROL, "bad_touch", "clearance"))
    received = (
        actions.near(taker, _RECEIVED_S)
        & (actions.team[taker] == actions.team)
        & (actions.player[taker] != actions.player)
        & ~actions.of_type(*tables.RESTARTS)[taker]
    )
    recipient = np.where((actions.recipient == NONE) & received, actions.player[taker], actions.recipient)
    arrived = (actions.of_type(*tables.PASS_TYPES) & actions.succeeded) | actions.of_type("substitution")
    return np.where(arrived, recipient, NONE)


def key_passes(actions: Actions) -> Codes:
    """For each shot, the row of the team-mate's completed pass after which only the shooter had the ball."""
    ball, control = (
        previous(actions.of_type(*tables.PASS_TYPES, *tables.SHOT_TYPES, "clearance")),
        actions.of_type(*IN_CONTROL),
    )
    last_held = previous(control)
    took_over = latest(control & (actions.player[last_held] != actions.player))
    assisted = (
        actions.of_type("shot")
        & actions.near(ball, SET_PIECE_S)
        & (actions.of_type(*tables.PASS_TYPES) & actions.succeeded)[ball]
        & (actions.team[ball] == actions.team)
        & (actions.player[ball] != actions.player)
        & (last_held[took_over] == ball)
    )
    return np.where(assisted, ball, NONE)
