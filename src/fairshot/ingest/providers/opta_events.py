"""Opta's event types and qualifiers, which Stats Perform and WhoScored share."""

import functools
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import msgspec

from fairshot import pitch, tables
from fairshot.ingest.providers import opta_formations, places
from fairshot.ingest.providers.game import Game, Move, Play, Shape, met_by

UNRECORDED = ("pressure",)
_RECORDED = (*tables.CONTEXT_TYPES, "high", "through_ball")


class OptaEvent(msgspec.Struct, gc=False):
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


class Type:
    """Plain numbers: an enum's members take several times as long to look up."""

    PASS, OFFSIDE_PASS, TAKE_ON, FOUL, TACKLE, INTERCEPTION = 1, 2, 3, 4, 7, 8
    SAVE, CLAIM, CLEARANCE, MISS, POST, SAVED, GOAL, CARD = 10, 11, 12, 13, 14, 15, 16, 17
    OFF, ON, RETIRED, RETURNS, END, LINE_UP, PUNCH, DELETED, RECOVERY = 18, 19, 20, 21, 30, 34, 41, 43, 49
    PICK_UP, SMOTHER, TOUCH, BLOCKED_PASS = 52, 54, 61, 74
    NEW_SHAPE, AERIAL, DISPOSSESSED = 40, 44, 50


class Mark:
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
    YELLOW, FORMATION, SLOTS, SLOT, LAUNCH, INSWINGING, OUTSWINGING, STRAIGHT = 31, 130, 131, 145, 157, 223, 224, 225


_SIMPLE: dict[int, str] = {
    Type.TAKE_ON: "take_on",
    Type.AERIAL: "aerial",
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
_TAGS = {
    **dict.fromkeys((Mark.CHIPPED, Mark.LAUNCH), "high"),
    Mark.THROUGH_BALL: "through_ball",
    Mark.INSWINGING: "inswinging",
    Mark.OUTSWINGING: "outswinging",
    Mark.STRAIGHT: "straight",
}
_CARDS = {Mark.RED: "red_card", Mark.SECOND_YELLOW: "red_card", Mark.YELLOW: "yellow_card"}
_LINES = {
    **dict(zip("1234", tables.POSITIONS, strict=True)),
    **{line: line for line in tables.POSITIONS},
    "Striker": "Forward",
}
_CROSSBAR = 38
_in_metres = places.OPTA.point_m
_PASSES = {Type.PASS, Type.OFFSIDE_PASS}
_RESULTS = {None: None, 0: "fail"}
# With their outcomes: a player who jumps, is fouled, is robbed or touches the ball was there to meet it.
_MEETS = {(Type.AERIAL, 0), (Type.AERIAL, 1), (Type.FOUL, 1), (Type.DISPOSSESSED, 1), (Type.TOUCH, 1)}
_TELLING = frozenset(
    {
        *_BODY_PARTS,
        *_ASSISTS,
        *_TAGS,
        Mark.CROSS,
        Mark.THROW_IN,
        Mark.GOAL_KICK,
        Mark.CORNER_TAKEN,
        Mark.FREE_KICK_TAKEN,
    }
)
_NO_MARKS = frozenset[int]()
_ACTIONS = {*_PASSES, *_SIMPLE, *_WHEN_LOST, *_OUTCOMES}
_MOVES = {Type.CARD, Type.OFF, Type.ON, Type.RETIRED, Type.RETURNS}
_OF_LINE_UPS = {*_MOVES, Type.LINE_UP, Type.NEW_SHAPE, Type.END}
_ON_RECEIVING = ("pass", "cross", "shot", "take_on", "bad_touch", "recovery", "clearance", "keeper_pick_up")
_AFTER_INTERVAL = {10: 2, 11: 3, 12: 4}  # the intervals are periods of their own


def with_events(game: Game, events: Sequence[OptaEvent]) -> Game:
    """Time is the match clock's, since the timestamp of an event that was added later is when it was typed."""
    events = [event for event in events if event.type_id != Type.DELETED]
    played = [event for event in events if event.period_id in tables.KICK_OFF_MINUTE]
    plays = [_play(event) for event in played]
    passes = [event.type_id in _PASSES for event in played]
    for at in (at for at, (is_pass, then_pass) in enumerate(pairwise(passes)) if is_pass and not then_pass):
        play, after = plays[at], played[at + 1]
        assert play is not None
        if play.result == "fail" and at + 2 < len(plays):
            _follow_deflection(play, after, plays[at + 2])
        else:
            for met in played[at + 1 : at + 3]:  # a foul or an aerial is an event for each side
                if (met.type_id, met.outcome) not in _MEETS and met.contestant_id == play.team:
                    break
                met_by(play, met.period_id, met.contestant_id, met.player_id)
    rare = sorted(
        (event for event in events if event.type_id in _OF_LINE_UPS),
        key=lambda event: (_AFTER_INTERVAL.get(event.period_id, event.period_id), event.time_min),
    )
    shapes, slots = _shapes(rare)
    return replace(
        game,
        events=len(events),
        plays=[*filter(None, plays), *_cards(rare)],
        moves=_moves(rare, slots),
        positions=_positions(rare),
        whistles_s={
            it.period_id: _period_s(it)
            for it in rare
            if it.type_id == Type.END and it.period_id in tables.KICK_OFF_MINUTE
        },
        shapes=shapes,
        recorded=game.recorded or (_RECORDED if shapes else ()),  # without line-ups, events may have been left out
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
    own_id, x, y = str(event.id), event.x, event.y
    body_part, pass_type, assist, tags = _told_by(
        _NO_MARKS if _TELLING.isdisjoint(marks) else _TELLING.intersection(marks)
    )
    result = _RESULTS.get(event.outcome, "success")
    start = None if x is None or y is None else _in_metres(own_id, x, y)
    team, player = str(event.contestant_id), event.player_id
    play = Play(own_id, event.period_id, _period_s(event), team, player, "", result, start, None, body_part)
    if kind in _PASSES:
        play.type, play.assist, play.tags = pass_type, assist, tags
        if kind == Type.OFFSIDE_PASS:
            play.result = "offside"
        if (end_x := marks.get(Mark.END_X)) and (end_y := marks.get(Mark.END_Y)):
            play.end = _in_metres(own_id, float(end_x), float(end_y))
    elif event.type_id == Type.GOAL and Mark.OWN_GOAL in marks:
        play.type, play.result = "bad_touch", "owngoal"
    elif event.type_id in _OUTCOMES:
        _as_shot(play, event)
    elif event.type_id == Type.SAVE and Mark.OUTFIELD_BLOCK in marks:
        play.type = "block"
    else:
        play.type = _SIMPLE.get(event.type_id) or (_WHEN_LOST[event.type_id] if event.outcome == 0 else "")
    return play if play.type else None


@functools.lru_cache(2**10)
def _told_by(marks: frozenset[int]) -> tuple[str | None, str, str, frozenset[str]]:
    """The body part, and for a pass its type, what kind of assist it would be, and its tags."""
    tags = frozenset(tag for mark, tag in _TAGS.items() if mark in marks)
    return _first(_BODY_PARTS, marks), _pass_type(marks), _first(_ASSISTS, marks) or "pass", tags


def _pass_type(marks: Container[int]) -> str:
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
        play.end_y = _in_metres(event.id, pitch.OPTA.length, float(marks[Mark.MOUTH_Y]))[1]
        play.end_z = float(marks[Mark.MOUTH_Z]) * pitch.GOAL_HEIGHT_M / _CROSSBAR if marks.get(Mark.MOUTH_Z) else None
        play.end = (pitch.LENGTH_M, play.end_y)


def _moment(event: OptaEvent) -> tuple[int, float] | None:
    """An interval counts as the start of the period after it."""
    period = _AFTER_INTERVAL.get(event.period_id, event.period_id)
    return (period, _period_s(event) if period == event.period_id else 0) if period in tables.KICK_OFF_MINUTE else None


def _cards(events: Sequence[OptaEvent]) -> Iterator[Play]:
    for event in events:
        colour, moment = _first(_CARDS, event.qualifiers), _moment(event)
        if event.type_id == Type.CARD and event.player_id and colour and moment:
            yield Play(str(event.id), *moment, str(event.contestant_id), event.player_id, "card", colour)


def _shapes(events: Sequence[OptaEvent]) -> tuple[list[Shape], dict[str | None, str | None]]:
    """And the position that each substitute takes."""
    shapes, taken, slots = [], {}, dict[str, dict[str, str]]()
    for event in sorted(events, key=lambda event: event.type_id != Type.LINE_UP):
        marks, team = event.qualifiers, str(event.contestant_id)
        moment = (1, 0.0) if event.type_id == Type.LINE_UP else _moment(event)
        if event.type_id in (Type.LINE_UP, Type.NEW_SHAPE) and moment and marks.get(Mark.SLOTS):
            name, slots[team] = opta_formations.formation(marks.get(Mark.FORMATION))
            listed = zip(
                *((marks.get(it) or "").replace(" ", "").split(",") for it in (Mark.PLAYERS, Mark.SLOTS)), strict=False
            )
            shapes.append(
                Shape(*moment, team, name, {who: slots[team].get(slot) for who, slot in listed if slot != "0"})
            )
        elif event.type_id == Type.ON:
            taken[event.player_id] = slots.get(team, {}).get(marks.get(Mark.SLOT, ""))
    return shapes, taken


def _moves(events: Sequence[OptaEvent], taken: Mapping[str | None, str | None]) -> list[Move]:
    """A player who goes off hurt and comes back has played throughout."""
    moves: list[Move] = []
    hurt: dict[str, Move] = {}
    for event in events:
        if event.type_id not in _MOVES or event.player_id is None or not (moment := _moment(event)):
            continue
        sent_off = event.type_id == Type.CARD and _first(_CARDS, event.qualifiers) == "red_card"
        who = str(event.contestant_id), event.player_id
        move = Move(*moment, *who, event.type_id == Type.ON, sent_off, position=taken.get(event.player_id))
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
    seconds = 60 * (event.time_min - tables.KICK_OFF_MINUTE[event.period_id]) + event.time_sec
    return 0 if seconds < 0 else seconds


def _first(meanings: Mapping[int, str], marks: Container[int]) -> str | None:
    return next((meaning for mark, meaning in meanings.items() if mark in marks), None)
