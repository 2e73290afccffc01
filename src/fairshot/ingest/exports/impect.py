"""Impect's events with their line-ups, and its lists of players, squads and seasons."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from fairshot import pitch, tables
from fairshot.ingest.assembly import labels
from fairshot.ingest.providers import game_tables, places, seasons
from fairshot.ingest.providers.game import Game, Move, Play
from fairshot.ingest.reading import Reading, from_rows

Record = dict[str, Any]

_UNRECORDED = ("pressure", "take_on", "keeper_punch", "keeper_pick_up")
_PERIOD_S = 10_000  # its clock starts each period at the next multiple of this
_SIMPLE = {
    "DRIBBLE": "dribble",
    "CLEARANCE": "clearance",
    "INTERCEPTION": "interception",
    "LOOSE_BALL_REGAIN": "recovery",
    "GROUND_DUEL": "tackle",  # recorded for the defender who wins it
    "BLOCK": "block",
    "FOUL": "foul",
    "GK_SAVE": "keeper_save",
    "GK_CATCH": "keeper_claim",
}
_PASSES = {"PASS": "pass", "KICK_OFF": "pass", "THROW_IN": "throw_in", "GOAL_KICK": "goalkick"}
_DELIVERIES = {"CORNER": "corner", "FREE_KICK": "freekick"}
_SHOTS = {"PENALTY_KICK": "shot_penalty", "DIRECT_FREE_KICK": "shot_freekick"}
_HIGH = ("HIGH_CROSS", "CHIPPED_PASS", "DIAGONAL_PASS", "SHORT_AERIAL_PASS")
_BODY_PARTS = {"FOOT": "foot", "FOOT_LEFT": "left_foot", "FOOT_RIGHT": "right_foot", "HEAD": "head"}
_BODY_PARTS |= dict.fromkeys(("BODY", "HAND"), "other")
_STOPPED_BY = {"BLOCK": "blocked", "GK_SAVE": "saved", "GK_CATCH": "saved", "OUT": "off_target"}
_LINES = dict(zip(("GOALKEEPER", "DEFENDER", "MIDFIELD", "FORWARD"), tables.POSITIONS, strict=True)) | {
    "WINGER": "Forward"
}
_BENCH = "BANK"


def unwrapped(parsed: Any) -> Any:
    """The customer API puts under `data` what the open data has bare."""
    return parsed.get("data", parsed) if isinstance(parsed, dict) else parsed


def read_list(parsed: Any) -> Reading | None:
    """Names, and which competition and season an iteration is."""
    records = parsed if isinstance(parsed := unwrapped(parsed), list) else [parsed]
    keys = records[0].keys() if records and isinstance(records[0], dict) else set()
    if {"commonname", "birthdate"} <= keys:
        people = [{"player_id": f"impect:{it['id']}", "name": it["commonname"]} for it in records]
        profiles = [
            person
            | {"born": it["birthdate"] and pd.Timestamp(it["birthdate"]), "foot": (it.get("leg") or "").lower() or None}
            for person, it in zip(people, records, strict=True)
        ]
        return Reading(
            "Impect players", {"known_as": from_rows("known_as", people), "profiles": from_rows("profiles", profiles)}
        )
    if {"idMappings", "name", "type", "countryId"} <= keys:
        teams = [{"team_id": f"impect:{it['id']}", "name": it["name"]} for it in records]
        return Reading("Impect squads", {"teams": from_rows("teams", teams)})
    if {"season", "competition", "dataVersion"} <= keys:
        editions = [
            {
                "edition": f"impect:{it['id']}",
                "competition": it["competition"]["name"],
                "season": labels.season_from(it["season"].replace("/", "-")) or it["season"],
            }
            for it in records
        ]
        return Reading("Impect iterations", {"editions": from_rows("editions", editions)})
    return None


def read_match(kind: str, event_file: bytes, line_up_file: bytes, path: str) -> Reading:
    events, match = unwrapped(json.loads(event_file)), unwrapped(json.loads(line_up_file))
    sides = [match["squadHome"], match["squadAway"]]
    starting = [(str(side["id"]), it) for side in sides for it in side["startingPositions"]]
    changes = [(str(side["id"]), it) for side in sides for it in side["substitutions"]]
    sent_off = [it for it in events if it["actionType"] in ("RED_CARD", "SECOND_YELLOW_CARD") and it.get("player")]
    red = {str(it["player"]["id"]) for it in sent_off}
    game = Game(
        "impect",
        str(match["id"]),
        {str(side["id"]): "" for side in sides},
        list(filter(None, (_play(event, events[at + 1 : at + 2]) for at, event in enumerate(events)))),
        len(events),
        _UNRECORDED,
        day=seasons.day_in(match.get("dateTime")),
        names={str(it["id"]): "" for side in sides for it in side["players"]},
        starters={str(it["playerId"]): team for team, it in starting},
        positions={str(it["playerId"]): _line(it["toPosition"]) for _, it in changes if it["fromPosition"] == _BENCH}
        | {str(it["playerId"]): _line(it["position"]) for _, it in starting},
        moves=[Move(*_moment(it), str(it["squadId"]), str(it["player"]["id"]), False, True) for it in sent_off]
        + [
            Move(*_moment(it), team, player, on, not on and player in red)
            for team, it in sorted(changes, key=lambda change: _leavers_first(change[1]))
            for player, on in [(str(it["playerId"]), it["fromPosition"] == _BENCH)]
            if on or it["toPosition"] == _BENCH
        ],
        whistles_s=dict(_moment(it) for it in events if it["actionType"] == "FINAL_WHISTLE"),
        carries_recorded=True,
    )
    reading = game_tables.as_reading(kind, [game], path)
    edition = {"match_id": f"impect:{game.id}", "edition": f"impect:{match.get('iterationId')}"}
    return replace(reading, tables=reading.tables | {"editions": from_rows("editions", [edition])})


def _play(event: Record, following: Sequence[Record]) -> Play | None:
    kind, action = event["actionType"], event.get("action")
    start, end = (_place(event, at) for at in ("start", "end"))
    player = (event.get("player") or {}).get("id")
    # A neutral pass reached nobody cleanly, and so is no completed one. A neutral dribble is ended by a foul.
    result = "success" if event.get("result") == "SUCCESS" or kind in _SIMPLE else "fail"
    play = Play(
        str(event["id"]), *_moment(event), str(event["squadId"]), player and str(player), "", result, start, end
    )
    play.body_part = _BODY_PARTS.get(event.get("bodyPartExtended") or "")
    if kind in ("SHOT", "PENALTY_KICK") or event.get("shot"):
        play.type = _SHOTS.get(kind) or _SHOTS.get(action or "") or ("shot_freekick" if kind == "FREE_KICK" else "shot")
        _aim(play, event.get("shot") or {}, following)
    elif kind in _PASSES or kind in _DELIVERIES:
        manner = "crossed" if end and pitch.in_box(*end) else "short"
        play.type = "cross" if "CROSS" in (action or "") else _PASSES.get(kind) or f"{_DELIVERIES[kind]}_{manner}"
        receiver = (event.get("pass") or {}).get("receiver") or {}
        play.recipient = str(receiver["playerId"]) if result == "success" and receiver.get("playerId") else None
        if action in _HIGH:
            play.assist, play.tags = "high_pass", frozenset({"high"})
    elif kind == "OWN_GOAL":
        play.type, play.result = "bad_touch", "owngoal"
    elif kind in _SIMPLE:
        play.type = _SIMPLE[kind]
        play.result = "fail" if kind == "FOUL" or (kind, event.get("result")) == ("DRIBBLE", "FAIL") else "success"
    if event.get("pressingPlayerId"):
        play.tags |= {"under_pressure"}
    return play if play.type else None


def _aim(shot: Play, details: Record, following: Sequence[Record]) -> None:
    """What stopped a shot is the next event."""
    stopped = next((_STOPPED_BY.get(it["actionType"]) for it in following), None)
    shot.outcome = "goal" if shot.result == "success" else "post" if details.get("woodwork") else stopped
    if (target := details.get("targetPoint")) and shot.outcome != "blocked":
        shot.end_y, shot.end_z = pitch.CENTRE_Y + target["y"], target["z"]


def _place(event: Record, at: str) -> tuple[float, float] | None:
    """Metres from the centre spot, with the acting team attacking to the right and its left wing at the top."""
    point = (event.get(at) or {}).get("adjCoordinates")
    if not point or point["x"] is None:
        return None
    return places.METRES.point_m(event["id"], point["x"] + pitch.LENGTH_M / 2, point["y"] + pitch.CENTRE_Y)


def _moment(event: Record) -> tuple[int, float]:
    before, period_s = divmod(event["gameTime"]["gameTimeInSec"], _PERIOD_S)
    return int(before) + 1, round(period_s, 3)


def _line(position: str) -> str | None:
    return _LINES.get(position.rpartition("_")[2])


def _leavers_first(change: dict[str, Any]) -> tuple[object, ...]:
    """The file seldom says who came on for whom, so changes made together are paired in order of position."""
    comes_on = change["fromPosition"] == _BENCH
    return _moment(change), comes_on, change["toPosition" if comes_on else "fromPosition"]
