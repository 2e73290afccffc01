"""A match's events as actions. Receipts, lost aerial duels, stoppages and the like are not actions."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import compress

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from fairshot.ingest.providers.possession import had_the_ball
from fairshot.ingest.providers.statsbomb.columns import all_qualified, few_qualified, in_metres
from fairshot.ingest.providers.statsbomb.schema import BODY_PARTS, SENDINGS_OFF, Detail, Event, Location, Pass, Shot
from fairshot.ingest.providers.statsbomb.timeline import Timeline
from fairshot.ingest.reading import from_columns

# Type, result, StatsBomb's name for the body part, and where the ball ended.
_Action = tuple[str, str | None, str, Location | None]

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


def in_control(event: Event) -> bool:
    action = read(event) if (read := _READERS.get(event.type.name)) else None
    return action is not None and had_the_ball(action[0], action[1], action[2] == "Head")


def actions(match: Timeline) -> pa.Table:
    """Column by column, since this is the hot path of an import."""
    by_event: list[_Action | None] = [None] * len(match.events)
    for name, places in match.survey.of_type.items():
        if read := _READERS.get(name):
            for at in places:
                by_event[at] = read(match.events[at])
    order = list(compress(range(len(by_event)), by_event))
    events, done = list(compress(match.events, by_event)), list(filter(None, by_event))
    for at in reversed(match.survey.of_type["Pass"]):
        event = match.events[at]
        if event.pass_ and (kind := event.pass_.type.name.lower()) in WON_WITH_A_PASS:
            nth = bisect_left(order, at)
            order.insert(nth, at)
            events.insert(nth, replace(event, id=f"{event.id}-{kind}", duration=0.0))
            done.insert(nth, (kind, "success", event.pass_.body_part.name, None))
    ids = [event.id for event in events]
    x, y = in_metres([event.location for event in events], ids)
    end_x, end_y = in_metres([action[3] for action in done], ids)
    # StatsBomb already draws every event from the acting team's side, whoever is in possession.
    return from_columns(
        "actions",
        {
            "action_id": all_qualified(ids),
            "match_id": pa.repeat(pa.scalar(match.match_id, pa.string()), len(events)),
            "order": np.arange(len(events)),
            "period": np.fromiter([event.period for event in events], np.int64),
            "elapsed_s": match.elapsed_s[order],
            "duration_s": [event.duration for event in events],
            "possession": [event.possession for event in events],
            "possession_team_id": few_qualified([e.possession_team and e.possession_team.id for e in events]),
            "team_id": few_qualified([event.team.id for event in events]),
            "player_id": few_qualified([event.player and event.player.id for event in events]),
            "type": [action[0] for action in done],
            "result": [action[1] for action in done],
            "body_part": [BODY_PARTS.get(action[2], "other") for action in done],
            "x": x,
            "y": y,
            "end_x": end_x,
            "end_y": end_y,
        },
    )


def _pass(event: Event) -> _Action:
    ball = event.pass_ or Pass()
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


def _foul(foul: Detail) -> _Action:
    card = foul.card.name
    return "foul", "red_card" if card in SENDINGS_OFF else "yellow_card" if card else "fail", "", None


def _recovery(recovery: Detail) -> _Action:
    return "recovery", "fail" if recovery.recovery_failure else "success", "", None


def _won(detail: Detail) -> str | None:
    outcome = detail.outcome.name
    return None if not outcome else "success" if outcome.startswith(("Won", "Success", "Complete")) else "fail"


_READERS: dict[str, Callable[[Event], _Action | None]] = {
    "Pass": _pass,
    "Carry": lambda e: ("dribble", "success", "", e.carry.end_location if e.carry else None),
    "Ball Recovery": lambda e: _recovery(e.ball_recovery or _NO_DETAIL),
    "Duel": lambda e: ("tackle", _won(e.duel), "", None) if e.duel and e.duel.type.name == "Tackle" else None,
    "Interception": lambda e: ("interception", _won(e.interception or _NO_DETAIL), "", None),
    "Clearance": lambda e: ("clearance", "success", (e.clearance or _NO_DETAIL).body_part.name, None),
    "Dribble": lambda e: ("take_on", _won(e.dribble or _NO_DETAIL), "", None),
    "Foul Committed": lambda e: _foul(e.foul_committed or _NO_DETAIL),
    "Shot": lambda e: _shot(e.shot) if e.shot else None,
    "Goal Keeper": lambda e: _keeper(e.goalkeeper) if e.goalkeeper else None,
    "Pressure": lambda _: ("pressure", None, "", None),
    "Block": lambda _: ("block", "success", "", None),
    "Miscontrol": lambda _: ("bad_touch", "fail", "", None),
    "Own Goal Against": lambda _: ("bad_touch", "owngoal", "", None),
}
