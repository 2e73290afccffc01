"""Which team has the ball."""

from typing import NamedTuple

import numpy as np

from fairshot import tables
from fairshot.ingest.actions.columns import NONE, RESULT, Actions, Codes, Mask, latest, previous

IN_CONTROL = (
    *tables.PASS_TYPES,
    *tables.SHOT_TYPES,
    *("dribble", "take_on", "recovery", "keeper_claim", "keeper_pick_up"),
)
_HANDS = ("keeper_claim", "keeper_pick_up")
SET_PIECE_S = 15.0  # after this long it is open play again


class Possessions(NamedTuple):
    """For each action."""

    number: Codes
    team: Codes


def had_the_ball(actions: Actions) -> Mask:
    """Enough to end the other side's set piece. A header that finds nobody, or a ball not gathered, is not."""
    loose = actions.headed | actions.of_type("recovery", *_HANDS)
    return np.asarray(actions.of_type(*IN_CONTROL) & ~(loose & (actions.result == RESULT["fail"])))


def possessions(actions: Actions) -> Possessions:
    """A possession starts at every restart, and when the other team takes control."""
    restarts = actions.of_type(*tables.RESTARTS) | kick_offs(actions)
    holds = restarts | _takes_control(actions, restarts)
    starts = restarts | (holds & (actions.team != actions.team[previous(holds)]))
    start = latest(starts)
    begun = actions.near(start)  # a change in the interval comes before any
    return Possessions(np.where(begun, starts.cumsum(), NONE), np.where(begun, actions.team[start], NONE))


def kick_offs(actions: Actions) -> Mask:
    """The first play of a period, and the first pass after a goal."""
    goals = (actions.of_type(*tables.SHOT_TYPES) & actions.succeeded) | (actions.result == RESULT["owngoal"])
    passes = actions.of_type(*tables.PASS_TYPES)
    return np.asarray(
        (actions.plays & ~actions.near(previous(actions.plays))) | (passes & (previous(goals) > previous(passes)))
    )


def _takes_control(actions: Actions, restarts: Mask) -> Mask:
    """The first of a team's run of actions on the ball, if it comes to something.

    That is two completed passes, a shot, the ball in the keeper's hands, or a restart for the team.
    """
    on_ball = restarts | (actions.of_type(*IN_CONTROL) & (actions.succeeded | ~actions.of_type("recovery", *_HANDS)))
    if not len(rows := np.flatnonzero(on_ball)):
        return np.asarray(on_ball)
    team = actions.team[rows]
    begins = restarts[rows] | (team != np.roll(team, 1))
    run, first = begins.cumsum() - 1, rows[begins]
    completed = np.bincount(run, (actions.of_type(*tables.PASS_TYPES) & actions.succeeded)[rows])
    settled = np.bincount(run, actions.of_type(*tables.SHOT_TYPES, *_HANDS)[rows]) > 0
    then = np.append(first[1:], NONE)
    wins_restart = (
        (then != NONE) & actions.of_type(*tables.RESTARTS)[then] & (actions.team[then] == actions.team[first])
    )
    takes = np.zeros(len(actions), bool)
    takes[first] = (completed >= 2) | settled | wins_restart
    return takes
