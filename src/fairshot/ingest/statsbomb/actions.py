"""A match's events as actions. Receipts, lost aerial duels, stoppages and the like are not actions."""

import math

import pyarrow as pa

from fairshot import pitch
from fairshot.ingest.reading import from_columns, transposed
from fairshot.ingest.statsbomb.schema import BODY_PARTS, SENDINGS_OFF, Detail, Event, Location, Pass, Shot, qualified
from fairshot.ingest.statsbomb.timeline import Timeline

# Type, result, StatsBomb's name for the body part, and where the ball ended.
_Action = tuple[str, str | None, str, Location | None]

_COLUMNS = (
    *("action_id", "order", "period", "elapsed_s", "duration_s", "possession", "possession_team_id"),
    *("team_id", "player_id", "type", "result", "body_part", "x", "y", "end_x", "end_y"),
)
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
    team_ids = {team: qualified(team) for team in match.teams}
    rows = []
    for order, (event, elapsed) in enumerate(zip(match.events, match.elapsed_s, strict=True)):
        if action := _action(event):
            kind, result, body_part, end = action
            start = event.location or _NOWHERE
            end = end or _NOWHERE
            rows.append(
                (
                    qualified(event.id),
                    order,
                    event.period,
                    elapsed,
                    event.duration,
                    event.possession,
                    team_ids.get(event.possession_team.id) if event.possession_team else None,
                    team_ids[event.team.id],
                    qualified(event.player.id) if event.player else None,
                    kind,
                    result,
                    BODY_PARTS.get(body_part, "other"),
                    start[0],
                    start[1],
                    end[0],
                    end[1],
                )
            )
    columns = transposed(_COLUMNS, rows)
    # StatsBomb already draws every event from the acting team's side, whoever is in possession.
    for x, y in (("x", "y"), ("end_x", "end_y")):
        columns[x], columns[y] = pitch.STATSBOMB.x_m(columns[x]), pitch.STATSBOMB.y_m(columns[y])
    return from_columns("actions", columns | {"match_id": [match.match_id] * len(rows)})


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
