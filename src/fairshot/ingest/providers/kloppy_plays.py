"""kloppy's events as plays. What it leaves out, each provider's module takes from the raw event."""

from collections.abc import Callable

from kloppy import domain as k

from fairshot.ingest.providers.game import Play

ToMetres = Callable[[float, float], tuple[float, float]]

_TYPES = {
    k.EventType.TAKE_ON: "take_on",
    k.EventType.CARRY: "dribble",
    k.EventType.CLEARANCE: "clearance",
    k.EventType.INTERCEPTION: "interception",
    k.EventType.RECOVERY: "recovery",
    k.EventType.MISCONTROL: "bad_touch",
    k.EventType.FOUL_COMMITTED: "foul",
    k.EventType.GOALKEEPER: "keeper_save",
}
_BODY_PARTS = {
    k.BodyPart.LEFT_FOOT: "left_foot",
    k.BodyPart.RIGHT_FOOT: "right_foot",
    k.BodyPart.HEAD: "head",
    k.BodyPart.HEAD_OTHER: "head",
    k.BodyPart.OTHER: "other",
    k.BodyPart.KEEPER_ARM: "other",
}
_SHOTS = {k.SetPieceType.PENALTY: "shot_penalty", k.SetPieceType.FREE_KICK: "shot_freekick"}
_OUTCOMES = {
    k.ShotResult.GOAL: "goal",
    k.ShotResult.SAVED: "saved",
    k.ShotResult.BLOCKED: "blocked",
    k.ShotResult.POST: "post",
    k.ShotResult.OFF_TARGET: "off_target",
}


def play_of(event: k.Event, period: int, period_s: float, to_metres: ToMetres) -> Play:
    """Its type is empty if the event is no action."""

    def metres(point: k.Point | None) -> tuple[float, float] | None:
        return point and to_metres(point.x, point.y)

    kind = _TYPES.get(event.event_type, "")
    failed = kind in ("foul", "bad_touch") or (event.result is not None and not event.result.is_success)
    play = Play(
        str(event.event_id),
        period,
        period_s,
        event.team.team_id if event.team else "",
        event.player.player_id if event.player else None,
        kind,
        "fail" if failed else "success",
        metres(event.coordinates),
        body_part=_BODY_PARTS.get(event.get_qualifier_value(k.BodyPartQualifier)),
    )
    restart = event.get_qualifier_value(k.SetPieceQualifier)
    if event.event_type == k.EventType.PASS:
        _as_pass(play, restart, event.get_qualifier_values(k.PassQualifier))
        play.end = metres(event.receiver_coordinates)
        play.result = "offside" if event.result == k.PassResult.OFFSIDE else play.result
    elif event.event_type == k.EventType.CARRY:
        play.end = metres(event.end_coordinates)
    elif event.result == k.ShotResult.OWN_GOAL:
        play.type, play.result = "bad_touch", "owngoal"
    elif event.event_type == k.EventType.SHOT:
        play.type, play.outcome = _SHOTS.get(restart, "shot"), _OUTCOMES.get(event.result)
        play.result = "success" if play.outcome == "goal" else "fail"
        counter = event.get_qualifier_value(k.CounterAttackQualifier)
        play.situation = "corner" if restart == k.SetPieceType.CORNER_KICK else "counter" if counter else None
    return play


def _as_pass(play: Play, restart: k.SetPieceType | None, kinds: list[k.PassType]) -> None:
    high = k.PassType.HIGH_PASS in kinds
    manner = "crossed" if high or k.PassType.CROSS in kinds else "short"
    play.type = {
        k.SetPieceType.THROW_IN: "throw_in",
        k.SetPieceType.GOAL_KICK: "goalkick",
        k.SetPieceType.CORNER_KICK: f"corner_{manner}",
        k.SetPieceType.FREE_KICK: f"freekick_{manner}",
    }.get(restart, "cross" if k.PassType.CROSS in kinds else "pass")
    play.assist = "through_ball" if k.PassType.THROUGH_BALL in kinds else "high_pass" if high else "pass"
    play.body_part = "head" if k.PassType.HEAD_PASS in kinds else play.body_part
