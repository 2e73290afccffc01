"""A match's events as actions. Receipts, lost aerial duels, stoppages and the like are not actions."""

import math
from itertools import compress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fairshot import pitch
from fairshot.ingest.reading import from_columns
from fairshot.ingest.statsbomb.schema import BODY_PARTS, SENDINGS_OFF, Detail, Event, Location, Pass, Shot, qualified
from fairshot.ingest.statsbomb.timeline import Timeline

# Type, result, StatsBomb's name for the body part, and where the ball ended.
_Action = tuple[str, str | None, str, Location | None]

_NOWHERE = (math.nan, math.nan)
_NO_DETAIL = Detail()
_PLAIN: dict[str, _Action] = {
    "Pressure": ("pressure", None, "", None),
    "Block": ("block", "success", "", None),
    "Miscontrol": ("bad_touch", "fail", "", None),
    "Own Goal Against": ("bad_touch", "owngoal", "", None),
}
_PASS_RESULTS = {"": "success", "Pass Offside": "offside", "Unknown": None}
_SHOT_TYPES = {"Penalty": "shot_penalty", "Free Kick": "shot_freekick"}
_KEEPER_TYPES = {
    "Collected": "keeper_claim",
    "Punch": "keeper_punch",
    "Keeper Sweeper": "keeper_pick_up",
    "Smother": "keeper_pick_up",
}


def actions(match: Timeline) -> pa.Table:
    """Column by column, since this is the hot path of an import."""
    found = list(map(_action, match.events))
    order = [at for at, action in enumerate(found) if action]
    events, done = list(compress(match.events, found)), list(filter(None, found))
    starts, ends = [event.location or _NOWHERE for event in events], [action[3] or _NOWHERE for action in done]
    # StatsBomb already draws every event from the acting team's side, whoever is in possession.
    return from_columns(
        "actions",
        {
            "action_id": _qualified([event.id for event in events]),
            "match_id": pa.repeat(match.match_id, len(events)),
            "order": order,
            "period": [event.period for event in events],
            "elapsed_s": list(compress(match.elapsed_s, found)),
            "duration_s": [event.duration for event in events],
            "possession": [event.possession for event in events],
            "possession_team_id": _qualified([event.possession_team and event.possession_team.id for event in events]),
            "team_id": _qualified([event.team.id for event in events]),
            "player_id": _qualified([event.player and event.player.id for event in events]),
            "type": [action[0] for action in done],
            "result": [action[1] for action in done],
            "body_part": [BODY_PARTS.get(action[2], "other") for action in done],
            "x": pitch.STATSBOMB.x_m([start[0] for start in starts]),
            "y": pitch.STATSBOMB.y_m([start[1] for start in starts]),
            "end_x": pitch.STATSBOMB.x_m([end[0] for end in ends]),
            "end_y": pitch.STATSBOMB.y_m([end[1] for end in ends]),
        },
    )


def _qualified(ids: list[Any]) -> pa.Array:
    return pc.binary_join_element_wise(qualified(""), pa.array(ids).cast(pa.string()), "")


def _action(event: Event) -> _Action | None:
    match event.type.name:
        case "Pass":
            return _pass(event.pass_ or Pass())
        case "Ball Receipt*":
            return None
        case "Carry":
            return "dribble", "success", "", (event.carry or _NO_DETAIL).end_location
        case "Ball Recovery":
            return "recovery", "fail" if (event.ball_recovery or _NO_DETAIL).recovery_failure else "success", "", None
        case "Duel" if event.duel and event.duel.type.name == "Tackle":
            return "tackle", _won(event.duel), "", None
        case "Interception":
            return "interception", _won(event.interception or _NO_DETAIL), "", None
        case "Clearance":
            return "clearance", "success", (event.clearance or _NO_DETAIL).body_part.name, None
        case "Dribble":
            return "take_on", _won(event.dribble or _NO_DETAIL), "", None
        case "Foul Committed":
            card = (event.foul_committed or _NO_DETAIL).card.name
            return "foul", "red_card" if card in SENDINGS_OFF else "yellow_card" if card else "fail", "", None
        case "Shot" if event.shot:
            return _shot(event.shot)
        case "Goal Keeper" if event.goalkeeper:
            return _keeper(event.goalkeeper)
        case name:
            return _PLAIN.get(name)


def _pass(ball: Pass) -> _Action:
    match ball.type.name:
        case "Throw-in":
            kind = "throw_in"
        case "Goal Kick":
            kind = "goalkick"
        case "Corner" | "Free Kick" as restart:
            crossed = ball.cross or ball.height.name == "High Pass"
            kind = ("corner" if restart == "Corner" else "freekick") + ("_crossed" if crossed else "_short")
        case _:
            kind = "cross" if ball.cross else "pass"
    return kind, _PASS_RESULTS.get(ball.outcome.name, "fail"), ball.body_part.name, ball.end_location


def _shot(shot: Shot) -> _Action:
    result = "success" if shot.outcome.name == "Goal" else "fail"
    return _SHOT_TYPES.get(shot.type.name, "shot"), result, shot.body_part.name, shot.end_location


def _keeper(keeper: Detail) -> _Action | None:
    kind = "keeper_save" if "Save" in keeper.type.name else _KEEPER_TYPES.get(keeper.type.name)
    failed = keeper.outcome.name in ("Fail", "No Touch", "Lost In Play", "Lost Out")
    return (kind, "fail" if failed else "success", keeper.body_part.name, None) if kind else None


def _won(detail: Detail) -> str | None:
    outcome = detail.outcome.name
    return None if not outcome else "success" if outcome.startswith(("Won", "Success", "Complete")) else "fail"
