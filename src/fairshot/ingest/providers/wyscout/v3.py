"""Wyscout's version 3, in which an event has one primary type and any number of secondary ones."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import msgspec
from msgspec import Struct

from fairshot import tables
from fairshot.ingest.providers import places
from fairshot.ingest.providers.game import Game, Move, Play, Shape
from fairshot.ingest.providers.wyscout import terms
from fairshot.ingest.providers.wyscout.terms import PERIODS, Period, Place

UNRECORDED = ("pressure", "block")
RECORDED = ("aerial", "card", "high", "through_ball", "under_pressure")
_BODY_PARTS = {"left_foot": "left_foot", "right_foot": "right_foot", "head_or_other": "head"}
_SHOTS = {"shot": "shot", "penalty": "shot_penalty", "postmatch_penalty": "shot_penalty"}
_PASSES = {
    "pass": "pass",
    "throw_in": "throw_in",
    "goal_kick": "goalkick",
    "corner": "corner_short",
    "free_kick": "freekick_short",
}
_CARDS_WITHOUT_A_FOUL = ("late_card_foul", "out_of_play_foul", "protest_foul", "time_lost_foul")
# Of positions such as RCB3, LWB, DMF and SS. Wingers are forwards, and wing backs defenders.
_LINES = {"Goalkeeper": "GK", "Defender": r"\w*B\d?", "Midfielder": r"\w*MF\d?", "Forward": r"[LR]WF?|CF|SS"}


class _Someone(Struct, gc=False):
    id: int | str | None = None
    name: str | None = None
    position: str | None = None
    formation: str | None = None


class _Type(Struct, gc=False):
    primary: str
    secondary: frozenset[str] = frozenset()


class _Details(Struct, gc=False, rename="camel"):
    """What any of an event's parts adds."""

    accurate: bool | None = None
    height: str | float | None = None
    end_location: dict[str, float | None] | None = None
    body_part: str | None = None
    is_goal: bool | None = None
    on_target: bool | None = None
    goal_zone: str | None = None
    xg: float | None = None
    kept_possession: bool | None = None
    recovered_possession: bool | None = None
    first_touch: bool | None = None
    yellow_card: bool | None = None
    red_card: bool | None = None
    recipient: _Someone | None = None
    type: str | None = None
    types: list[str] | None = None
    team: _Someone | None = None


class Event(Struct, gc=False, rename="camel"):
    type: _Type
    match_period: Period
    minute: int
    second: float
    team: _Someone
    id: int | str | None = None
    match_id: Any = None
    player: _Someone | None = None
    location: Place | None = None
    pass_: _Details | None = msgspec.field(default=None, name="pass")
    shot: _Details | None = None
    carry: _Details | None = None
    ground_duel: _Details | None = None
    aerial_duel: _Details | None = None
    infraction: _Details | None = None
    possession: _Details | None = None


_NOTHING = _Details()


def add_events(game: Game, events: list[Event]) -> None:
    events.sort(key=lambda event: (PERIODS[event.match_period], event.minute, event.second))
    seen = []
    for event, following in pairwise([*events, None]):
        assert event is not None
        who, period = event.player or _Someone(), PERIODS[event.match_period]
        player = str(who.id) if who.id not in (None, 0, "0") else None
        period_s = max(60.0 * (event.minute - tables.KICK_OFF_MINUTE[period]) + event.second, 0)
        play = Play(str(event.id or event.type.primary), period, period_s, str(event.team.id), player, "", "success")
        if event.location:
            play.start = places.WYSCOUT.point_m(play.id, event.location.x, event.location.y)
        if "under_pressure" in event.type.secondary:
            play.tags = frozenset({"under_pressure"})
        game.teams[play.team] = game.teams.get(play.team) or event.team.name or ""
        game.whistles_s[period] = period_s
        game.plays += _plays(play, event, following)
        if player:
            game.names.setdefault(player, who.name or "")
            game.positions[player] = game.positions.get(player) or _line(who.position or "")
            seen.append((play, event.team.formation, terms.position(who.position)))
            if card := _card(event):
                game.plays.append(Play(f"{play.id}-card", period, period_s, play.team, player, "card", card))
            if card == "red_card":
                game.moves.append(Move(period, period_s, play.team, player, False, sent_off=True))
    game.shapes = _shapes(seen)


def _card(event: Event) -> str | None:
    offence = event.infraction or _NOTHING
    shown = {"red_card": offence.red_card, "yellow_card": offence.yellow_card}
    return next((card for card in shown if shown[card] or card in event.type.secondary), None)


def _shapes(seen: list[tuple[Play, str | None, str | None]]) -> list[Shape]:
    """Each event names its team's formation, and its player's position since that was taken up."""
    shapes: list[Shape] = []
    now: dict[str, Shape] = {}
    for play, formation, position in seen:
        shape, player = now.get(play.team), play.player or ""
        if shape is None:
            shapes.append(shape := Shape(1, 0, play.team, formation, {}))
        elif formation != shape.formation:
            shapes.append(shape := Shape(play.period, play.period_s, play.team, formation, {}))
        elif position and shape.positions.get(player) not in (None, position):
            shapes.append(shape := Shape(play.period, play.period_s, play.team, formation, dict(shape.positions)))
        now[play.team], shape.positions[player] = shape, position or shape.positions.get(player)
    return shapes


def _plays(play: Play, event: Event, following: Event | None) -> Iterator[Play]:
    primary, secondary = event.type.primary, event.type.secondary
    if primary == "own_goal":
        yield replace(play, type="bad_touch", result="owngoal")
        return
    if "aerial_duel" in secondary:
        won = (event.aerial_duel or _NOTHING).first_touch
        yield replace(
            play, id=f"{play.id}-aerial", type="aerial", result=None if won is None else "success" if won else "fail"
        )
    if "recovery" in secondary and primary not in ("throw_in", "goal_kick", "corner", "free_kick", "penalty"):
        yield replace(play, id=f"{play.id}-recovery", type="recovery")
    if "interception" in secondary and primary != "interception":
        yield replace(play, id=f"{play.id}-interception", type="interception")
    if primary in _SHOTS or (primary in ("corner", "free_kick") and secondary & {"shot", "free_kick_shot", "goal"}):
        yield _shot(play, event)
    elif primary in _PASSES:
        yield _pass(play, event, following)
    elif primary == "interception":
        yield replace(play, type="interception", result=_kept(event, following))
        if "pass" in secondary and event.pass_:
            yield _pass(replace(play, id=f"{play.id}-pass"), event, following)
    elif primary == "duel":
        yield from _duel(play, event)
    elif primary == "infraction":
        if "foul" in secondary and (event.infraction or _NOTHING).type not in _CARDS_WITHOUT_A_FOUL:
            yield replace(play, type="foul", result="fail")
    elif primary == "clearance":
        yield replace(play, type="clearance")
    elif primary == "shot_against" and "save" in secondary:
        yield replace(play, type="keeper_save")
    elif "carry" in secondary:
        yield replace(play, type="dribble", end=_end(play, event.carry))


def _shot(play: Play, event: Event) -> Play:
    primary, shot = event.type.primary, event.shot or _NOTHING
    play.type = "shot_freekick" if primary == "free_kick" else _SHOTS.get(primary, "shot")
    play.body_part, play.xg = _BODY_PARTS.get(shot.body_part or ""), shot.xg
    counter = "counterattack" in ((event.possession or _NOTHING).types or ())
    play.situation = "corner" if primary == "corner" else "counter" if counter else None
    play.outcome = "saved" if shot.on_target else "blocked" if shot.goal_zone == "bc" else "off_target"
    terms.aim(play, shot.goal_zone)
    goal = "goal" in event.type.secondary if shot.is_goal is None else shot.is_goal
    play.result, play.outcome = ("success", "goal") if goal else ("fail", play.outcome)
    return play


def _pass(play: Play, event: Event, following: Event | None) -> Play:
    secondary, ball = event.type.secondary, event.pass_ or _NOTHING
    crossed, high = bool(secondary & {"cross", "cross_blocked", "free_kick_cross"}), ball.height == "high"
    play.type = _PASSES.get(event.type.primary, "pass")
    play.type = "cross" if crossed and play.type == "pass" else play.type
    play.type = play.type.replace("_short", "_crossed") if crossed or high else play.type
    play.assist = "through_ball" if "through_pass" in secondary else "high_pass" if high else "pass"
    play.tags |= {tag for tag, given in (("high", high), ("through_ball", "through_pass" in secondary)) if given}
    play.recipient = str(ball.recipient.id) if ball.recipient and ball.recipient.id not in (None, 0, "0") else None
    play.body_part = "head" if "head_pass" in secondary else None
    play.end = play.start if ball.height == "blocked" else _end(play, ball)
    play.result = None if ball.accurate is None else "success" if ball.accurate else "fail"
    if following and following.type.primary == "offside":
        play.result = "offside"
    elif following and "ball_out" in following.type.secondary:
        play.result = "fail"
    return play


def _duel(play: Play, event: Event) -> Iterator[Play]:
    secondary, duel = event.type.secondary, event.ground_duel or _NOTHING
    if "sliding_tackle" in secondary or ("defensive_duel" in secondary and duel.recovered_possession):
        yield replace(play, type="tackle", result="success" if duel.recovered_possession else "fail")
    elif "dribble" in secondary and "defensive_duel" not in secondary:
        yield replace(play, type="take_on", result="success" if duel.kept_possession else "fail")


def _kept(interception: Event, following: Event | None) -> str:
    holder = following and following.possession and following.possession.team
    lost = (
        "loss" in interception.type.secondary
        or (interception.pass_ or _NOTHING).accurate is False
        or (following and "ball_out" in following.type.secondary)
        or (holder and holder.id != interception.team.id)
    )
    return "fail" if lost else "success"


def _end(play: Play, part: _Details | None) -> places.Point | None:
    end = (part or _NOTHING).end_location or {}
    x, y = end.get("x"), end.get("y")
    return None if x is None or y is None else places.WYSCOUT.point_m(play.id, x, y)


def _line(position: str) -> str | None:
    return next((line for line, codes in _LINES.items() if re.fullmatch(codes, position.upper())), None)
