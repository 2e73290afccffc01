"""What Wyscout's version 3 keeps in secondary types."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fairshot import pitch, tables
from fairshot.ingest.providers import wyscout_zones
from fairshot.ingest.providers.game import Play

NAME = "V3"
UNRECORDED = ("pressure", "block")
_BODY_PARTS = {"left_foot": "left_foot", "right_foot": "right_foot", "head_or_other": "head"}
_NO_PASS = {"accurate": None, "endLocation": {}, "recipient": {"id": 0}}
_SET_PIECE_SHOTS = {"shot", "free_kick_shot"}


def actors(event: dict[str, Any]) -> tuple[str, str, str, str]:
    """The team and the player, each with its name."""
    team, player = event["team"], event.get("player") or {}
    return str(team["id"]), str(team.get("name") or ""), str(player.get("id") or 0), str(player.get("name") or "")


def period_s(event: dict[str, Any]) -> float:
    return max(60.0 * (event["minute"] - tables.KICK_OFF_MINUTE[event["period"]]) + event["second"], 0)


def sent_off(event: dict[str, Any]) -> bool:
    return "red_card" in event["type"]["secondary"] or bool((event.get("infraction") or {}).get("redCard"))


def for_kloppy(event: dict[str, Any]) -> dict[str, Any]:
    """A corner or a free kick is a shot by its secondary type, of which kloppy knows only one for each."""
    primary, secondary = event["type"]["primary"], set(event["type"]["secondary"])
    if primary in ("corner", "free_kick") and secondary & _SET_PIECE_SHOTS:
        secondary |= _SET_PIECE_SHOTS
    ball = _NO_PASS | {key: value for key, value in (event.get("pass") or {}).items() if value is not None}
    plain = {"formation": "4-4-2"}
    return event | {
        "type": {"primary": "penalty" if primary == "postmatch_penalty" else primary, "secondary": sorted(secondary)},
        "team": event["team"] | plain,
        "opponentTeam": {"id": 0} | plain,
        "player": {"id": actors(event)[2]},
        "pass": ball | {"height": ball.get("height") if ball.get("height") != "blocked" else None},
        "possession": event.get("possession") if (event.get("possession") or {}).get("team") else None,
        "location": event.get("location"),
        "groundDuel": {"keptPossession": None, "recoveredPossession": None} | (event.get("groundDuel") or {}),
        "aerialDuel": {"firstTouch": None} | (event.get("aerialDuel") or {}),
    }


def plays(play: Play, raw: dict[str, Any]) -> Iterator[Play]:
    primary, secondary, ball = raw["type"]["primary"], raw["type"]["secondary"], raw["pass"]
    if play.result == "owngoal":
        yield play
        return
    if "recovery" in secondary and play.type not in tables.RESTARTS:
        yield Play(
            f"{play.id}-recovery", play.period, play.period_s, play.team, play.player, "recovery", "success", play.start
        )
    if play.type in tables.SHOT_TYPES:
        shot = raw["shot"]
        play.body_part, play.xg = _BODY_PARTS.get(shot.get("bodyPart")), shot.get("xg")
        wyscout_zones.place(play, shot.get("goalZone"))
    elif play.type in tables.PASS_TYPES:
        crossed = {"cross", "free_kick_cross"} & set(secondary) or ball["height"] == "high"
        play.type = play.type.replace("_short", "_crossed") if crossed else play.type
    elif primary == "duel" and {"defensive_duel", "sliding_tackle"} & set(secondary):
        won = bool(raw["groundDuel"]["recoveredPossession"])
        play.type, play.result = "tackle" if won or "sliding_tackle" in secondary else "", "success" if won else "fail"
    yield play
    if primary == "interception" and "pass" in secondary and ball["endLocation"]:
        end = pitch.WYSCOUT.point_m(ball["endLocation"]["x"], ball["endLocation"]["y"])
        yield replace(
            play, id=f"{play.id}-pass", type="pass", result="success" if ball["accurate"] else "fail", end=end
        )
