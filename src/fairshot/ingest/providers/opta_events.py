"""Opta's event types and qualifiers, which Stats Perform and WhoScored share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from fairshot import pitch, tables
from fairshot.ingest.providers import places
from fairshot.ingest.providers.game import Game, Move, Play

UNRECORDED = ("pressure",)


class OptaEvent(NamedTuple):
    """kloppy's parsers give events with these fields too."""

    id: str
    type_id: int
    period_id: int
    time_min: int
    time_sec: int
    x: float | None
    y: float | None
    contestant_id: str
    player_id: str | None
    outcome: int | None
    qualifiers: Mapping[int, str]


class Type(IntEnum):
    PASS, OFFSIDE_PASS, TAKE_ON, FOUL, TACKLE, INTERCEPTION = 1, 2, 3, 4, 7, 8
    SAVE, CLAIM, CLEARANCE, MISS, POST, SAVED, GOAL, CARD = 10, 11, 12, 13, 14, 15, 16, 17
    OFF, ON, RETIRED, RETURNS, END, LINE_UP, PUNCH, DELETED, RECOVERY = 18, 19, 20, 21, 30, 34, 41, 43, 49
    PICK_UP, SMOTHER, TOUCH, BLOCKED_PASS = 52, 54, 61, 74


class Mark(IntEnum):
    CROSS, HEADED_PASS, THROUGH_BALL, FREE_KICK_TAKEN, CORNER_TAKEN, PENALTY = 2, 3, 4, 5, 6, 9
    HEAD, RIGHT_FOOT, OTHER_PART, FAST_BREAK, SET_PIECE, FROM_CORNER, DIRECT_FREE_KICK = 15, 20, 21, 23, 24, 25, 26
    OWN_GOAL, PLAYERS, SECOND_YELLOW, RED, POSITIONS, LEFT_FOOT, BLOCKED, OUTFIELD_BLOCK = (
        28,
        30,
        32,
        33,
        44,
        72,
        82,
        94,
    )
    MOUTH_Y, MOUTH_Z, THROW_IN, GOAL_KICK, DEFLECTED, END_X, END_Y = 102, 103, 107, 124, 133, 140, 141
    CHIPPED, LAY_OFF, FROM_THROW_IN, PULL_BACK, XG = 155, 156, 160, 195, 321


_SIMPLE: dict[int, str] = {
    Type.TAKE_ON: "take_on",
    Type.TACKLE: "tackle",
    Type.INTERCEPTION: "interception",
    Type.CLEARANCE: "clearance",
    Type.RECOVERY: "recovery",
    Type.BLOCKED_PASS: "block",
    Type.SAVE: "keeper_save",
    Type.CLAIM: "keeper_claim",
    Type.PUNCH: "keeper_punch",
    Type.PICK_UP: "keeper_pick_up",
    Type.SMOTHER: "keeper_pick_up",
}
_WHEN_LOST: dict[int, str] = {Type.FOUL: "foul", Type.TOUCH: "bad_touch"}  # the other outcome is the victim's, or luck
_OUTCOMES: dict[int, str] = {Type.MISS: "off_target", Type.POST: "post", Type.SAVED: "saved", Type.GOAL: "goal"}
_BODY_PARTS = {
    Mark.HEAD: "head",
    Mark.HEADED_PASS: "head",
    Mark.LEFT_FOOT: "left_foot",
    Mark.RIGHT_FOOT: "right_foot",
    Mark.OTHER_PART: "other",
}
_SHOTS = {Mark.PENALTY: "shot_penalty", Mark.DIRECT_FREE_KICK: "shot_freekick"}
_PHASES = {
    Mark.FROM_CORNER: "corner",
    Mark.SET_PIECE: "set_piece",
    Mark.FROM_THROW_IN: "throw_in",
    Mark.FAST_BREAK: "counter",
}
_ASSISTS = {
    Mark.THROUGH_BALL: "through_ball",
    Mark.PULL_BACK: "cut_back",
    Mark.LAY_OFF: "lay_off",
    Mark.CHIPPED: "high_pass",
}
_LINES = {
    **dict(zip("1234", tables.POSITIONS, strict=True)),
    **{line: line for line in tables.POSITIONS},
    "Striker": "Forward",
}
_CROSSBAR = 38
_ACTIONS = {Type.PASS, Type.OFFSIDE_PASS, *_SIMPLE, *_WHEN_LOST, *_OUTCOMES}
_MOVES = {Type.CARD, Type.OFF, Type.ON, Type.RETIRED, Type.RETURNS}
_ON_RECEIVING = ("pass", "cross", "shot", "take_on", "bad_touch", "recovery", "clearance", "keeper_pick_up")
_AFTER_INTERVAL = {10: 2, 11: 3, 12: 4}  # the intervals are periods of their own


def with_events(game: Game, events: Sequence[OptaEvent]) -> Game:
    """Time is the match clock's, since the timestamp of an event that was added later is when it was typed."""
    events = [event for event in events if event.type_id != Type.DELETED]
    played = [event for event in events if event.period_id in tables.KICK_OFF_MINUTE]
    plays = [_play(event) for event in played]
    for at, play in enumerate(plays[:-2]):
        if play and play.result == "fail" and play.type in tables.PASS_TYPES:
            _follow_deflection(play, played[at + 1], plays[at + 2])
    return replace(
        game,
        events=len(events),
        plays=list(filter(None, plays)),
        moves=_moves(events),
        positions=_positions(events),
        whistles_s={event.period_id: _period_s(event) for event in played if event.type_id == Type.END},
    )


def _follow_deflection(ball: Play, touch: OptaEvent, next_play: Play | None) -> None:
    """Opta ends a pass where it is deflected, and calls it failed even if it runs on to a team-mate."""
    if (
        (touch.type_id, touch.outcome) == (Type.TOUCH, 1)
        and next_play
        and (next_play.team, next_play.period) == (ball.team, ball.period)
        and next_play.type in _ON_RECEIVING
    ):
        ball.result, ball.end = "success", next_play.start


def _play(event: OptaEvent) -> Play | None:
    marks, kind = event.qualifiers, event.type_id
    if kind not in _ACTIONS:
        return None
    result = None if event.outcome is None else "success" if event.outcome else "fail"
    start = None if event.x is None or event.y is None else places.OPTA.point_m(event.id, event.x, event.y)
    play = Play(
        str(event.id), event.period_id, _period_s(event), str(event.contestant_id), event.player_id, "", result, start
    )
    play.body_part = _first(_BODY_PARTS, marks)
    if event.type_id in (Type.PASS, Type.OFFSIDE_PASS):
        play.type, play.assist = _pass_type(marks), _first(_ASSISTS, marks) or "pass"
        play.result = "offside" if event.type_id == Type.OFFSIDE_PASS else result
        if marks.get(Mark.END_X) and marks.get(Mark.END_Y):
            play.end = places.OPTA.point_m(event.id, float(marks[Mark.END_X]), float(marks[Mark.END_Y]))
    elif event.type_id == Type.GOAL and Mark.OWN_GOAL in marks:
        play.type, play.result = "bad_touch", "owngoal"
    elif event.type_id in _OUTCOMES:
        _as_shot(play, event)
    elif event.type_id == Type.SAVE and Mark.OUTFIELD_BLOCK in marks:
        play.type = "block"
    else:
        play.type = _SIMPLE.get(event.type_id) or (_WHEN_LOST[event.type_id] if event.outcome == 0 else "")
    return play if play.type else None


def _pass_type(marks: Mapping[int, str]) -> str:
    manner = "crossed" if Mark.CROSS in marks or Mark.CHIPPED in marks else "short"
    restarts = {
        Mark.THROW_IN: "throw_in",
        Mark.GOAL_KICK: "goalkick",
        Mark.CORNER_TAKEN: f"corner_{manner}",
        Mark.FREE_KICK_TAKEN: f"freekick_{manner}",
    }
    return _first(restarts, marks) or ("cross" if Mark.CROSS in marks else "pass")


def _as_shot(play: Play, event: OptaEvent) -> None:
    marks = event.qualifiers
    play.type = _first(_SHOTS, marks) or "shot"
    play.result = "success" if event.type_id == Type.GOAL else "fail"
    play.outcome = "blocked" if Mark.BLOCKED in marks and event.type_id != Type.GOAL else _OUTCOMES[event.type_id]
    play.situation = _first(_PHASES, marks) or "open_play"
    play.deflected = Mark.DEFLECTED in marks
    play.xg = float(marks[Mark.XG]) if marks.get(Mark.XG) else None
    if marks.get(Mark.MOUTH_Y) and play.outcome != "blocked":
        play.end_y = places.OPTA.point_m(event.id, pitch.OPTA.length, float(marks[Mark.MOUTH_Y]))[1]
        play.end_z = float(marks[Mark.MOUTH_Z]) * pitch.GOAL_HEIGHT_M / _CROSSBAR if marks.get(Mark.MOUTH_Z) else None
        play.end = (pitch.LENGTH_M, play.end_y)


def _moves(events: Sequence[OptaEvent]) -> list[Move]:
    """A player who goes off hurt and comes back has played throughout."""
    moves: list[Move] = []
    hurt: dict[str, Move] = {}
    for event in sorted(
        events, key=lambda event: (_AFTER_INTERVAL.get(event.period_id, event.period_id), event.time_min)
    ):
        period = _AFTER_INTERVAL.get(event.period_id, event.period_id)
        if event.type_id not in _MOVES or event.player_id is None or period not in tables.KICK_OFF_MINUTE:
            continue
        sent_off = event.type_id == Type.CARD and bool(event.qualifiers.keys() & {Mark.RED, Mark.SECOND_YELLOW})
        period_s = _period_s(event) if period == event.period_id else 0
        move = Move(period, period_s, str(event.contestant_id), event.player_id, event.type_id == Type.ON, sent_off)
        if event.type_id == Type.RETIRED:
            hurt[move.player] = move
        elif event.type_id == Type.RETURNS:
            hurt.pop(move.player, None)
        elif sent_off or event.type_id != Type.CARD:
            moves.append(move)
    return [*moves, *hurt.values()]


def _positions(events: Sequence[OptaEvent]) -> dict[str, str | None]:
    """A line-up lists everyone's line as a number, and a substitution names the newcomer's."""
    positions = {}
    for event in sorted(events, key=lambda event: event.type_id == Type.ON):
        if event.type_id in (Type.LINE_UP, Type.ON):
            players = event.qualifiers.get(Mark.PLAYERS) or event.player_id or ""
            lines = event.qualifiers.get(Mark.POSITIONS) or ""
            for player, line in zip(players.split(","), lines.split(","), strict=False):
                positions[player.strip()] = _LINES.get(line.strip())
    return positions


def _period_s(event: OptaEvent) -> float:
    return max(60 * (event.time_min - tables.KICK_OFF_MINUTE[event.period_id]) + event.time_sec, 0)


def _first(meanings: Mapping[Mark, str], marks: Mapping[int, str]) -> str | None:
    return next((meaning for mark, meaning in meanings.items() if mark in marks), None)
