"""What Wyscout's version 2 keeps in tags."""

import math
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from typing import Any

from fairshot import pitch, tables
from fairshot.ingest.providers import wyscout_zones
from fairshot.ingest.providers.game import Game, Play

NAME = "V2"
UNRECORDED = ("pressure", "block", "recovery")


class Tag(IntEnum):
    GOAL, OWN_GOAL, TAKE_ON_LEFT, TAKE_ON_RIGHT, WON, INTERCEPTION = 101, 102, 503, 504, 703, 1401
    SLIDING_TACKLE, RED, SECOND_YELLOW, NOT_ACCURATE = 1601, 1701, 1703, 1802


_DUEL, _ATTACKING_DUEL, _DEFENDING_DUEL, _FREE_KICK_CROSS, _ACCELERATION = 1, 11, 12, 32, 70
_CORNER_FLAGS = ((0, 0), (100, 100))  # what it writes for a place that it does not know
_KICK_OFF_M = 5


def actors(event: dict[str, Any]) -> tuple[str, str, str, str]:
    """The team and the player, each with its name, which this version does not give."""
    return str(event["teamId"]), "", str(event.get("playerId") or 0), ""


def period_s(event: dict[str, Any]) -> float:
    return max(float(event["eventSec"]), 0)


def sent_off(event: dict[str, Any]) -> bool:
    return bool(_tags(event) & {Tag.RED, Tag.SECOND_YELLOW})


def for_kloppy(event: dict[str, Any]) -> dict[str, Any]:
    """At a duel that is an interception, kloppy deletes the event before, even a goal. So it is not told."""
    duel = event.get("eventId", event.get("eventName")) == _DUEL
    return event | {
        "playerId": event.get("playerId") or 0,
        "positions": [*filter(None, event.get("positions") or ()), *[{"x": 0, "y": 0}] * 2][:2],
        "tags": [tag for tag in event["tags"] if not (duel and tag["id"] == Tag.INTERCEPTION)],
        "all_tags": sorted(_tags(event)),
    }


def plays(play: Play, raw: dict[str, Any]) -> Iterator[Play]:
    tags, detail = set(raw["all_tags"]), raw["subEventId"]
    start, end = ((float(place["x"]), float(place["y"])) for place in raw["positions"])
    if play.type == "keeper_save":
        play.start = pitch.WYSCOUT.point_m(*end)
        play.type = "" if Tag.GOAL in tags else play.type  # the attempt on a goal carries the goal's tag
    elif start in _CORNER_FLAGS and not play.type.startswith("corner"):
        play.start = None
    if end in _CORNER_FLAGS:
        play.end = None
    if Tag.OWN_GOAL in tags:
        if play.id == str(raw["id"]):  # and not the interception or the card that kloppy adds to it
            yield replace(play, type="bad_touch", result="owngoal")
        return
    if play.type in tables.SHOT_TYPES:
        wyscout_zones.place(play, next((zone for tag, zone in wyscout_zones.BY_TAG.items() if tag in tags), None))
        if Tag.GOAL in tags:
            missed = Tag.NOT_ACCURATE in tags or play.outcome in ("off_target", "post")
            play.result, play.outcome = "success", "off_target" if missed else "goal"  # see `check_goals`
    elif raw["eventId"] == _DUEL:
        play.type = _duel(tags, detail)
        play.result = "success" if Tag.WON in tags or play.type == "interception" else "fail"
    elif detail == _ACCELERATION and play.type == "recovery":
        play.type, play.end = "dribble", None if end in _CORNER_FLAGS else pitch.WYSCOUT.point_m(*end)
    elif play.type == "recovery":  # kloppy's name for any touch
        play.type = ""
    elif detail == _FREE_KICK_CROSS or (play.type == "corner_short" and play.end and pitch.in_box(*play.end)):
        play.type = play.type.replace("_short", "_crossed")
    yield play


def check_goals(game: Game) -> None:
    """A shot can be tagged as a goal by mistake. It takes two of three: on target, a kick-off after, the score."""
    played = [play for play in game.plays if play.period < tables.SHOOT_OUT]
    for side, team in enumerate(game.teams):
        tagged = [
            at
            for at, play in enumerate(played)
            if play.team == team and play.type in tables.SHOT_TYPES and play.result == "success"
        ]
        gifts = sum(play.result == "owngoal" and play.team != team for play in played)
        too_many = None if game.score is None else len(tagged) + gifts > game.score[side]
        for at in tagged:
            shot = played[at]
            on_target, restarted = shot.outcome == "goal", _kick_off_follows(played, at)
            goal = on_target + restarted + (on_target or restarted if too_many is None else not too_many) >= 2
            shot.result = "success" if goal else "fail"
            shot.outcome = "goal" if goal else "saved" if on_target else shot.outcome


def _kick_off_follows(played: list[Play], at: int) -> bool:
    """Or the whistle."""
    shot = played[at]
    after = next((play for play in played[at + 1 :] if play.type in (*tables.PASS_TYPES, *tables.SHOT_TYPES)), None)
    if after is None or after.period != shot.period:
        return shot.outcome == "goal"
    centre = (pitch.LENGTH_M / 2, pitch.CENTRE_Y)
    return after.team != shot.team and after.start is not None and math.dist(after.start, centre) <= _KICK_OFF_M


def _duel(tags: set[int], detail: int) -> str:
    if Tag.INTERCEPTION in tags:
        return "interception"
    if detail == _ATTACKING_DUEL and tags & {Tag.TAKE_ON_LEFT, Tag.TAKE_ON_RIGHT}:
        return "take_on"
    return "tackle" if detail == _DEFENDING_DUEL and tags & {Tag.WON, Tag.SLIDING_TACKLE} else ""


def _tags(event: dict[str, Any]) -> set[int]:
    return {tag["id"] for tag in event["tags"]}
