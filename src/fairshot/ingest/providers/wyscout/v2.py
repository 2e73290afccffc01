"""Wyscout's version 2, which keeps most of what happened in tags."""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

import msgspec

from fairshot import pitch, tables
from fairshot.ingest.providers import places
from fairshot.ingest.providers.game import Game, Move, Play, met_by
from fairshot.ingest.providers.wyscout import terms
from fairshot.ingest.providers.wyscout.terms import PERIODS, Period, Place

UNRECORDED = ("pressure", "block", "recovery")
RECORDED = ("aerial", "card", "high", "through_ball")


class Kind:
    """Plain numbers: an enum's members take several times as long to look up."""

    DUEL, FOUL, RESTART, OFFSIDE, ON_THE_BALL, PASS, SAVE, SHOT = 1, 2, 3, 6, 7, 8, 9, 10


class Detail:
    ATTACKING_DUEL, DEFENDING_DUEL, LATE_CARD, OUT_OF_GAME, PROTEST, TIME_LOST = 11, 12, 22, 23, 24, 26
    CORNER, FREE_KICK, FREE_KICK_CROSS, FREE_KICK_SHOT, GOAL_KICK, PENALTY, THROW_IN = 30, 31, 32, 33, 34, 35, 36
    BALL_OUT, ACCELERATION, CLEARANCE, CROSS, HAND_PASS, HEAD_PASS, HIGH_PASS = 50, 70, 71, 80, 81, 82, 83
    AIR_DUEL, LAUNCH = 10, 84


class Tag:
    GOAL, OWN_GOAL, LEFT_FOOT, RIGHT_FOOT, HEAD_OR_BODY = 101, 102, 401, 402, 403
    TAKE_ON_LEFT, TAKE_ON_RIGHT, WON, HIGH, THROUGH, MISSED_BALL = 503, 504, 703, 801, 901, 1302
    INTERCEPTION, SLIDING_TACKLE, RED, SECOND_YELLOW = 1401, 1601, 1701, 1703
    ACCURATE, NOT_ACCURATE, COUNTER_ATTACK, BLOCKED = 1801, 1802, 1901, 2101
    LOST, YELLOW = 701, 1702


_CARDS_WITHOUT_A_FOUL = (Detail.LATE_CARD, Detail.OUT_OF_GAME, Detail.PROTEST, Detail.TIME_LOST)
_SHOTS: dict[int, str] = {
    Detail.PENALTY: "shot_penalty",
    **dict.fromkeys((Detail.FREE_KICK_SHOT, Detail.FREE_KICK, Detail.FREE_KICK_CROSS), "shot_freekick"),
}
_PASSES: dict[int, str] = {
    Detail.CORNER: "corner_short",
    Detail.FREE_KICK: "freekick_short",
    Detail.FREE_KICK_CROSS: "freekick_crossed",
    Detail.GOAL_KICK: "goalkick",
    Detail.THROW_IN: "throw_in",
    Detail.CROSS: "cross",
}
_PASSED_WITH: dict[int, str] = {Detail.HAND_PASS: "other", Detail.HEAD_PASS: "head"}
_BODY_PARTS = {Tag.LEFT_FOOT: "left_foot", Tag.RIGHT_FOOT: "right_foot", Tag.HEAD_OR_BODY: "head"}
_CARDS = {Tag.RED: "red_card", Tag.SECOND_YELLOW: "red_card", Tag.YELLOW: "yellow_card"}
_CORNER_FLAGS = (0, 100)  # as both x and y, it writes them for a place that it does not know
_MORE_THAN_A_PASS = frozenset({Tag.GOAL, Tag.OWN_GOAL, Tag.INTERCEPTION, *_CARDS})
_in_metres = places.WYSCOUT.point_m
_NOBODY = (None, 0, "0")
_KICK_OFF_M, _KEEPER_BEATEN_S = 5, 10


class _Tagged(msgspec.Struct, gc=False, frozen=True):
    id: int


@functools.lru_cache(2**12)
def _ids_of(tagged: tuple[_Tagged, ...]) -> frozenset[int]:
    return frozenset(tag.id for tag in tagged)


class Event(msgspec.Struct, gc=False, rename="camel"):
    """The API gives the codes as `eventName` and `subEventName`, where the public data has words."""

    id: int | str
    team_id: int | str
    match_period: Period
    event_sec: float
    tagged: tuple[_Tagged, ...] = msgspec.field(name="tags")
    match_id: Any = None
    player_id: int | str | None = None
    positions: tuple[Place | None, ...] | None = None
    event_id: int | None = None
    sub_event_id: int | str | None = None
    event_name: int | str = ""
    sub_event_name: int | str | None = None
    # Worked out from the above.
    period: int = msgspec.field(default=0, name="_period")
    kind: int = 0
    detail: int = 0
    tags: frozenset[int] = msgspec.field(default=frozenset(), name="_tags")

    def __post_init__(self) -> None:
        self.period = PERIODS[self.match_period]
        self.kind = self.event_id or int(self.event_name)
        self.detail = int((self.sub_event_id if self.event_id else self.sub_event_name) or 0)
        self.tags, self.tagged = _ids_of(self.tagged), ()

    def place(self, which: int) -> places.Point | None:
        """0 is its start and 1 its end."""
        place = both[which] if (both := self.positions) and which < len(both) else None
        if place is None or (place.x == place.y in _CORNER_FLAGS and (which, self.detail) != (0, Detail.CORNER)):
            return None
        return _in_metres(self.id, place.x, place.y)


def add_events(game: Game, events: list[Event]) -> None:
    events.sort(key=attrgetter("period", "event_sec"))
    teams = {team: str(team) for team in dict.fromkeys([event.team_id for event in events])}
    players = {who: None if who in _NOBODY else str(who) for who in {event.player_id for event in events}}
    game.teams |= {team: "" for team in teams.values() if team not in game.teams}
    plays, tagged_goals, keepers_beaten, aerials, cards = game.plays, [], [], [], []
    for event, following in zip(events, [*events[1:], None], strict=True):
        tags, team, player, period = event.tags, teams[event.team_id], players[event.player_id], event.period
        game.whistles_s[period] = period_s = 0 if event.event_sec < 0 else event.event_sec
        play = Play(str(event.id), period, period_s, team, player, "", "success", event.place(0))
        if event.kind == Kind.PASS and tags.isdisjoint(_MORE_THAN_A_PASS):  # half of all events
            _as_pass(play, event, following)
            plays.append(play)
            continue
        if event.kind in (Kind.DUEL, Kind.ON_THE_BALL) and plays:
            met_by(plays[-1], period, team, player)
        if event.detail == Detail.AIR_DUEL:
            result = "success" if Tag.WON in tags else "fail" if Tag.LOST in tags else None
            aerials.append(Play(f"{play.id}-aerial", period, period_s, team, player, "aerial", result, play.start))
        plays += _plays(play, event, following)
        if player and not tags.isdisjoint(_CARDS):
            card = next(card for tag, card in _CARDS.items() if tag in tags)
            cards.append(Play(f"{play.id}-card", period, period_s, team, player, "card", card))
            game.moves += [Move(period, period_s, team, player, False, sent_off=True)] * (card == "red_card")
        if Tag.GOAL in tags and event.kind == Kind.SAVE:
            keepers_beaten.append(play)
        elif Tag.GOAL in tags and play.type in tables.SHOT_TYPES:
            tagged_goals.append((len(plays) - 1, event))
    for at, event in tagged_goals:
        _weigh_goal(game, at, event, keepers_beaten)
    for kick, next_play in pairwise(game.plays):
        if kick.type == "goalkick" and kick.result is None:  # it has no tag for whether a goal kick arrived
            kick.result = "success" if next_play.team == kick.team else "fail"
    game.plays = [*aerials, *game.plays, *cards]


def _plays(play: Play, event: Event, following: Event | None) -> Iterator[Play]:
    """An interception is a tag on whatever the player did with the ball."""
    tags, kind = event.tags, event.kind
    if kind == Kind.DUEL and Tag.OWN_GOAL not in tags:
        play.type = _duel(event)
        play.result = "success" if Tag.WON in tags or play.type == "interception" else "fail"
    elif kind == Kind.SAVE and Tag.OWN_GOAL not in tags:  # it is drawn from the shot to the keeper
        play.type, play.start = "" if Tag.GOAL in tags else "keeper_save", event.place(1)
    elif Tag.OWN_GOAL in tags:
        play.type, play.result = "bad_touch", "owngoal"
    elif kind == Kind.FOUL:
        play.type, play.result = "" if event.detail in _CARDS_WITHOUT_A_FOUL else "foul", "fail"
    elif kind == Kind.SHOT or event.detail in (Detail.PENALTY, Detail.FREE_KICK_SHOT) or Tag.GOAL in tags:
        _as_shot(play, event)  # a corner or a cross that goes straight in is one too
    elif kind in (Kind.PASS, Kind.RESTART) or event.detail == Detail.CLEARANCE:
        if Tag.INTERCEPTION in tags:
            who, kept = (play.team, play.player), _kept(event, following)
            yield Play(f"interception-{play.id}", play.period, play.period_s, *who, "interception", kept, play.start)
        if event.detail == Detail.CLEARANCE:
            play.type = "clearance"
        else:
            _as_pass(play, event, following)
    elif kind == Kind.ON_THE_BALL and Tag.INTERCEPTION in tags:
        play.type, play.result = "interception", _kept(event, following)
    elif event.detail == Detail.ACCELERATION:
        play.type, play.end = "dribble", event.place(1)
    elif kind == Kind.ON_THE_BALL and Tag.MISSED_BALL in tags:
        play.type, play.result = "bad_touch", "fail"
    if play.type:
        yield play


@functools.lru_cache(2**12)
def _told_by(detail: int, tags: frozenset[int]) -> tuple[str, str | None, str | None, str, frozenset[str]]:
    """A pass's type, result and body part, what kind of assist it would be, and its tags."""
    high, through = detail == Detail.HIGH_PASS or Tag.HIGH in tags, Tag.THROUGH in tags
    kind, stated = _PASSES.get(detail, "pass"), {"high": high or detail == Detail.LAUNCH, "through_ball": through}
    return (
        kind.replace("_short", "_crossed") if high else kind,
        "success" if Tag.ACCURATE in tags else "fail" if Tag.NOT_ACCURATE in tags else None,
        _body_part(detail, tags),
        "through_ball" if through else "high_pass" if high else "pass",
        frozenset(tag for tag in stated if stated[tag]),
    )


def _as_pass(play: Play, event: Event, following: Event | None) -> None:
    play.type, play.result, play.body_part, play.assist, play.tags = _told_by(event.detail, event.tags)
    play.end = play.start if Tag.BLOCKED in event.tags else event.place(1)
    if play.type == "corner_short" and play.end and pitch.in_box(*play.end):
        play.type = "corner_crossed"
    if following and following.kind == Kind.OFFSIDE:
        play.result = "offside"
    elif following and following.detail == Detail.BALL_OUT:
        play.result = "fail"


def _as_shot(play: Play, event: Event) -> None:
    """As if it did not go in: see `_weigh_goal`."""
    tags = event.tags
    play.type, play.result = _SHOTS.get(event.detail, "shot"), "fail"
    play.body_part = _body_part(event.detail, tags)
    play.situation = "corner" if event.detail == Detail.CORNER else "counter" if Tag.COUNTER_ATTACK in tags else None
    play.outcome = "blocked" if Tag.BLOCKED in tags else None
    terms.aim(play, next((zone for tag, zone in terms.ZONES.items() if tag in tags), None))


def _weigh_goal(game: Game, at: int, event: Event, keepers_beaten: Sequence[Play]) -> None:
    """A miss can have the goal's tag by mistake, so the tag needs one sign that bears it out, and two to be sure.

    The signs are that the ball was within the frame, that the keeper's attempt has the tag too, and a kick-off.
    """
    shot = game.plays[at]
    framed = shot.outcome in ("saved", "post") or (shot.outcome is None and Tag.NOT_ACCURATE not in event.tags)
    beaten = any(
        keeper.team != shot.team
        and keeper.period == shot.period
        and 0 <= keeper.period_s - shot.period_s <= _KEEPER_BEATEN_S
        for keeper in keepers_beaten
    )
    signs = framed + beaten + _kick_off_follows(shot, game.plays[at + 1 :])
    if signs < 2:
        game.doubtful_goals[shot.id] = (signs, shot.outcome)
    if signs:
        shot.result, shot.outcome = "success", "goal"


def _kick_off_follows(shot: Play, later: Sequence[Play]) -> bool:
    after = next((play for play in later if play.type in (*tables.PASS_TYPES, *tables.SHOT_TYPES)), None)
    if after is None or after.start is None or after.period != shot.period or after.team == shot.team:
        return False
    return math.dist(after.start, (pitch.LENGTH_M / 2, pitch.CENTRE_Y)) <= _KICK_OFF_M


def _kept(interception: Event, following: Event | None) -> str:
    if following and following.detail == Detail.BALL_OUT:
        return "fail"
    if interception.kind == Kind.PASS:
        return "fail" if Tag.NOT_ACCURATE in interception.tags else "success"
    lost = following and following.kind in (Kind.PASS, Kind.SHOT) and following.team_id != interception.team_id
    return "fail" if lost else "success"


def _duel(event: Event) -> str:
    if Tag.INTERCEPTION in event.tags:
        return "interception"
    if event.detail == Detail.ATTACKING_DUEL and event.tags & {Tag.TAKE_ON_LEFT, Tag.TAKE_ON_RIGHT}:
        return "take_on"
    return "tackle" if event.detail == Detail.DEFENDING_DUEL and event.tags & {Tag.WON, Tag.SLIDING_TACKLE} else ""


def _body_part(detail: int, tags: frozenset[int]) -> str | None:
    return _PASSED_WITH.get(detail) or next((part for tag, part in _BODY_PARTS.items() if tag in tags), None)
