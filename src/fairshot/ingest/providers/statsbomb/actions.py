"""A match's events as actions. Receipts, stoppages and the like are not actions."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from fairshot import tables
from fairshot.ingest.actions.columns import BODY_PART, NONE, RESULT, TAG, TYPE, Actions, Codes, Ids, Numbers, coded
from fairshot.ingest.actions.possessions import Possessions
from fairshot.ingest.providers.statsbomb.columns import in_metres
from fairshot.ingest.providers.statsbomb.schema import BODY_PARTS, SENDINGS_OFF, Detail, Event, Pass, Shot
from fairshot.ingest.providers.statsbomb.timeline import Timeline

# The codes of the type, the result and the body part, and the bits of the tags.
_Action = tuple[int, int, int, int]
# An action that is only part of an event goes before or after the event's own.
_AERIAL, _WON_BALL, _OWN, _CARD = range(4)

RECORDED = (
    "aerial",
    "card",
    "substitution",
    "high",
    "through_ball",
    "under_pressure",
    "inswinging",
    "outswinging",
    "straight",
)
_TECHNIQUES = {
    "Through Ball": "through_ball",
    "Inswinging": "inswinging",
    "Outswinging": "outswinging",
    "Straight": "straight",
}
_NO_BALL = Pass()
_NO_DETAIL = Detail()
_PASS_RESULTS = {"": "success", "Pass Offside": "offside", "Unknown": None}
_SHOT_TYPES = {"Penalty": "shot_penalty", "Free Kick": "shot_freekick"}
_KEEPER_TYPES = {
    "Collected": "keeper_claim",
    "Punch": "keeper_punch",
    "Keeper Sweeper": "keeper_pick_up",
    "Smother": "keeper_pick_up",
}
# A pass that wins the ball is one event, whose type of pass says how. Type of action -> its own type of event.
WON_WITH_A_PASS = {"interception": "Interception", "recovery": "Ball Recovery"}
_WINS = {kind.title(): kind for kind in WON_WITH_A_PASS}


@dataclass(frozen=True)
class Read:
    """StatsBomb draws every event from the acting team's side, and states possessions and durations."""

    actions: Actions
    held: Possessions
    duration_s: Numbers
    ids: Ids


def read_actions(match: Timeline) -> Read:
    """Column by column, since this is the hot path of an import."""
    every, of_type, ids = match.events, match.survey.of_type, Ids()
    balls = [every[at].pass_ or _NO_BALL for at in of_type["Pass"]]
    places = list(of_type["Pass"])
    done = [
        _pass(
            it.type.name,
            it.outcome.name,
            it.height.name,
            it.body_part.name,
            it.technique.name,
            it.cross,
            it.through_ball,
        )
        for it in balls
    ]
    for name, alike in _ALIKE.items():
        places += of_type[name]
        done += [alike] * len(of_type[name])
    for name, read in _READERS.items():
        for at in of_type[name]:
            if action := read(every[at]):
                places.append(at)
                done.append(action)
    parts = list(_parts(match, balls))
    step = np.array([_OWN] * len(places) + [part[1] for part in parts], np.intp)
    places += [part[0] for part in parts]
    done += [part[2] for part in parts]
    order = np.lexsort((step, np.array(places, np.intp)))
    source, own = np.array(places, np.intp)[order], step[order] == _OWN
    kind, result, body_part, tags = np.fromiter(chain.from_iterable(done), np.intp).reshape(-1, 4)[order].T

    own_ids, starts, ends, teams, players, takers, pressures, possessions, holders, durations = (
        zip(*(_fields(every[at]) for at in source.tolist()), strict=True) if len(source) else [()] * 10
    )
    names = np.array(own_ids, object)
    x, y = in_metres(starts, names)
    end_x, end_y = (np.where(own, axis, np.nan) for axis in in_metres(ends, names))
    names[~own] += np.array([f"-{tables.ACTION_TYPES[code]}" for code in kind[~own].tolist()], object)
    off_the_ball = (kind == TYPE["card"]) | (kind == TYPE["substitution"])
    x[off_the_ball] = y[off_the_ball] = np.nan
    pressed = np.array(pressures, bool) & ~off_the_ball
    actions = Actions(
        source,
        names,
        match.period[source],
        match.elapsed_s[source],
        coded(teams, ids),
        coded(players, ids),
        coded(takers, ids),
        *(kind, result, body_part, tags | pressed * TAG["under_pressure"], x, y, end_x, end_y),
    )
    held = Possessions(
        np.array(possessions, np.intp),
        coded(holders, ids),
    )
    return Read(actions, held, np.where(own, np.array(durations, float), 0.0), ids)


def _fields(event: Event) -> tuple[Any, ...]:
    """All at one visit, since fetching an event from memory takes longer than reading it."""
    ball, player, holder = event.pass_, event.player, event.possession_team
    taker = ball.recipient if ball else event.substitution and event.substitution.replacement
    return (
        event.id,
        event.location,
        (ball or event.carry or event.shot or _NO_BALL).end_location,
        event.team.id,
        player and player.id,
        taker and taker.id,
        event.under_pressure,
        NONE if event.possession is None else event.possession,
        holder and holder.id,
        event.duration,
    )


def key_passes(match: Timeline, actions: Actions) -> Codes:
    """The rows of the passes that its shots name."""
    named = {shot.key_pass_id for at in match.survey.of_type["Shot"] if (shot := match.events[at].shot)}
    rows = np.flatnonzero(actions.of_type(*tables.PASS_TYPES))
    return rows[np.array([own_id in named for own_id in actions.id[rows].tolist()], bool)]


def _parts(match: Timeline, balls: list[Pass]) -> Iterator[tuple[int, int, _Action]]:
    """What is only a mark on another event: an aerial that is won, the ball won with a pass, and a foul's card."""
    of_type, won = match.survey.of_type, _action("aerial", "success")
    for at, ball in zip(of_type["Pass"], balls, strict=True):
        if ball.aerial_won:
            yield at, _AERIAL, won
        if ball.type.name in _WINS:
            yield at, _WON_BALL, _action(_WINS[ball.type.name], "success", ball.body_part.name)
    for at in (*of_type["Shot"], *of_type["Clearance"], *of_type["Miscontrol"]):
        event = match.events[at]
        if (event.shot or event.clearance or event.miscontrol or _NO_DETAIL).aerial_won:
            yield at, _AERIAL, won
    for at in of_type["Foul Committed"]:
        if card := _card(match.events[at].foul_committed):
            yield at, _CARD, _action("card", card)


@functools.lru_cache(2**10)
def _action(kind: str, result: str | None, body_part: str = "") -> _Action:
    return TYPE[kind], RESULT[result], BODY_PART[BODY_PARTS.get(body_part, "other")], 0


@functools.lru_cache(2**12)
def _pass(
    restart: str, outcome: str, height: str, body_part: str, technique: str, cross: bool, through: bool
) -> _Action:
    high = height == "High Pass"
    manner = "crossed" if cross or high else "short"
    restarts = {
        "Throw-in": "throw_in",
        "Goal Kick": "goalkick",
        "Corner": f"corner_{manner}",
        "Free Kick": f"freekick_{manner}",
    }
    kind = restarts.get(restart, "cross" if cross else "pass")
    tags = high * TAG["high"] | through * TAG["through_ball"] | TAG.get(_TECHNIQUES.get(technique, ""), 0)
    return *_action(kind, _PASS_RESULTS.get(outcome, "fail"), body_part)[:3], tags


def _shot(shot: Shot) -> _Action:
    result = "success" if shot.outcome.name == "Goal" else "fail"
    return _action(_SHOT_TYPES.get(shot.type.name, "shot"), result, shot.body_part.name)


def _keeper(keeper: Detail) -> _Action | None:
    kind = "keeper_save" if "Save" in keeper.type.name else _KEEPER_TYPES.get(keeper.type.name)
    failed = keeper.outcome.name in ("Fail", "No Touch", "Lost In Play", "Lost Out")
    return _action(kind, "fail" if failed else "success", keeper.body_part.name) if kind else None


def _duel(duel: Detail) -> _Action | None:
    if duel.type.name == "Aerial Lost":
        return _action("aerial", "fail")
    return _action("tackle", _won(duel)) if duel.type.name == "Tackle" else None


def _card(offence: Detail | None) -> str | None:
    card = (offence or _NO_DETAIL).card.name
    return "red_card" if card in SENDINGS_OFF else "yellow_card" if card else None


def _won(detail: Detail | None) -> str | None:
    outcome = (detail or _NO_DETAIL).outcome.name
    return None if not outcome else "success" if outcome.startswith(("Won", "Success", "Complete")) else "fail"


_ALIKE = {
    "Carry": _action("dribble", "success"),
    "Pressure": _action("pressure", None),
    "Block": _action("block", "success"),
    "Miscontrol": _action("bad_touch", "fail"),
    "Own Goal Against": _action("bad_touch", "owngoal"),
    "Substitution": _action("substitution", None),
}
_READERS: dict[str, Callable[[Event], _Action | None]] = {
    "Ball Recovery": lambda e: _action(
        "recovery", "fail" if (e.ball_recovery or _NO_DETAIL).recovery_failure else "success"
    ),
    "Duel": lambda e: _duel(e.duel or _NO_DETAIL),
    "Interception": lambda e: _action("interception", _won(e.interception)),
    "Clearance": lambda e: _action("clearance", "success", (e.clearance or _NO_DETAIL).body_part.name),
    "Dribble": lambda e: _action("take_on", _won(e.dribble)),
    "Foul Committed": lambda e: _action("foul", _card(e.foul_committed) or "fail"),
    "Bad Behaviour": lambda e: _action("card", card) if (card := _card(e.bad_behaviour)) else None,
    "Shot": lambda e: _shot(e.shot) if e.shot else None,
    "Goal Keeper": lambda e: _keeper(e.goalkeeper or _NO_DETAIL),
}
