"""A match's shots, with what led up to each, and their freeze frames."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.actions.columns import Actions
from fairshot.ingest.actions.lead_ups import LEAD_UP_S, approaches, in_own_set_piece
from fairshot.ingest.providers.places import STATSBOMB
from fairshot.ingest.providers.statsbomb.columns import all_qualified, few_qualified, in_metres
from fairshot.ingest.providers.statsbomb.schema import BODY_PARTS, Event, Location, Shot, id_of, qualified
from fairshot.ingest.providers.statsbomb.timeline import Timeline
from fairshot.ingest.reading import from_columns, from_rows

_OUTCOMES = {
    "Goal": "goal",
    "Saved": "saved",
    "Saved to Post": "saved",
    "Saved To Post": "saved",
    "Blocked": "blocked",
    "Post": "post",
    "Off T": "off_target",
    "Wayward": "off_target",
    "Saved Off Target": "off_target",
    "Saved Off T": "off_target",
}
_DEAD_BALLS = {"Penalty": "penalty", "Free Kick": "free_kick", "Corner": "corner"}
_PATTERNS = {
    "From Corner": "corner",
    "From Free Kick": "set_piece",
    "From Throw In": "throw_in",
    "From Counter": "counter",
}
_TECHNIQUES = {
    "Normal": "normal",
    "Volley": "volley",
    "Half Volley": "half_volley",
    "Lob": "lob",
    "Overhead Kick": "overhead_kick",
    "Diving Header": "diving_header",
    "Backheel": "backheel",
}
_CROSSBAR = 2.67


def shots(match: Timeline, actions: Actions | None = None) -> pa.Table:
    """Without `actions`, a set piece lasts its whole possession."""
    taken = match.survey.of_type["Shot"]
    set_piece, came = dict.fromkeys(taken, True), dict[int, dict[str, float]]()
    if actions is not None:
        # A recovery that is made with a pass shows no more control than the pass does.
        actions = actions[~(actions.of_type("recovery") & (actions.source == np.roll(actions.source, -1)))]
        rows = actions.of_type(*tables.SHOT_TYPES)
        set_piece = dict(zip(actions.source[rows].tolist(), in_own_set_piece(actions)[rows].tolist(), strict=True))
        came = {actions.source[at]: it for at, it in approaches(actions, timed=True).items()}
    return from_rows("shots", (_shot(match, at, set_piece.get(at, False)) | came.get(at, {}) for at in taken))


def freeze_frames(match: Timeline) -> pa.Table:
    shot_ids, seen, places = [], [], []
    for event in (match.events[at] for at in match.survey.of_type["Shot"]):
        for other in (event.shot.freeze_frame if event.shot else None) or ():
            if other.location:
                shot_ids.append(event.id)
                seen.append(other)
                places.append(other.location)
    x, y = in_metres(places, shot_ids)
    return from_columns(
        "freeze_frames",
        {
            "shot_id": all_qualified(shot_ids),
            "match_id": pa.repeat(pa.scalar(match.match_id, pa.string()), len(seen)),
            "player_id": few_qualified([other.player and other.player.id for other in seen]),
            "x": x,
            "y": y,
            "teammate": [other.teammate for other in seen],
            "keeper": [other.position.name == "Goalkeeper" for other in seen],
        },
    )


def _shot(match: Timeline, at: int, in_set_piece: bool) -> dict[str, Any]:
    event = match.events[at]
    shot = event.shot
    if shot is None or shot.outcome.name not in _OUTCOMES:
        stated = repr(shot.outcome.name) if shot else "missing"
        raise BadFile(f"the outcome of shot {event.id} is {stated}, which is none of {', '.join(_OUTCOMES)}.")
    for code, known in (
        (shot.type, (*_DEAD_BALLS, "Open Play", "Kick Off", "")),
        (shot.body_part, (*BODY_PARTS, "Other")),
    ):
        if code.name not in known:
            raise BadFile(
                f"shot {event.id} is marked {code.name!r}, which is none of {', '.join(filter(None, known))}."
            )
    x, y = _metres(event, event.location)
    key_pass = match.survey.passes.get(shot.key_pass_id or "")
    assist_x, assist_y = _metres(key_pass, key_pass.location) if key_pass else (None, None)
    just_before = _events_before(match, at, LEAD_UP_S)
    end = shot.end_location or ()
    return {
        "shot_id": qualified(event.id),
        "match_id": match.match_id,
        "team_id": id_of(event.team),
        "opponent_id": match.opponent_id(event),
        "player_id": id_of(event.player),
        "period": event.period,
        "minute": event.minute,
        "elapsed_s": match.elapsed_s[at],
        "period_s": match.period_s[at],
        "possession": event.possession,
        "x": x,
        "y": y,
        "body_part": BODY_PARTS.get(shot.body_part.name, "other"),
        "situation": _DEAD_BALLS.get(shot.type.name) or _situation(event, in_set_piece),
        "technique": "redirect" if shot.redirect else _TECHNIQUES.get(shot.technique.name),
        "first_time": float(shot.first_time),
        "under_pressure": float(bool(event.under_pressure)),
        "lead_up": _lead_up(event, shot, just_before),
        "carry_m": _carry_m(match, at),
        "assist": _assist(key_pass),
        "assist_x": assist_x,
        "assist_y": assist_y,
        "assist_player_id": id_of(key_pass.player) if key_pass else None,
        "goal": int(shot.outcome.name == "Goal"),
        "outcome": _OUTCOMES[shot.outcome.name],
        "deflected": float(shot.deflected),
        "end_y": _metres(event, end)[1],
        "end_z": end[2] * pitch.GOAL_HEIGHT_M / _CROSSBAR if len(end) == 3 else None,
        "provider_xg": shot.statsbomb_xg,
    }


def _metres(event: Event, location: Location | None) -> tuple[float, float] | tuple[None, None]:
    return STATSBOMB.point_m(event.id, location[0], location[1]) if location else (None, None)


def _events_before(match: Timeline, at: int, within_s: float) -> list[Event]:
    """Latest first, and never across the start of a period."""
    start, period, now_s, elapsed_s = at, match.events[at].period, match.elapsed_s[at], match.elapsed_s
    while start > 0 and match.events[start - 1].period == period and now_s - elapsed_s[start - 1] <= within_s:
        start -= 1
    return match.events[start:at][::-1]


def pattern(shot: Event) -> str | None:
    """How the possession began, if it is the shooter's team's. StatsBomb's possessions outlast a short turnover."""
    ours = shot.possession_team is None or shot.possession_team.id == shot.team.id
    return _PATTERNS.get(shot.play_pattern.name) if ours else None


def _situation(shot: Event, in_set_piece: bool) -> str:
    began = pattern(shot)
    return began if began and (in_set_piece or began == "counter") else "open_play"


def _lead_up(event: Event, shot: Shot, just_before: list[Event]) -> str:
    if shot.aerial_won:
        return "aerial_duel"
    lead_up = "none"
    for earlier in just_before:
        if earlier.team.id != event.team.id:
            continue
        if earlier.shot:
            return "rebound"
        if earlier.pass_:
            break
        if earlier.type.name == "Dribble":
            return "take_on"
        if earlier.type.name in ("Ball Recovery", "Interception"):
            lead_up = "loose_ball"
    return lead_up


def _carry_m(match: Timeline, at: int) -> float | None:
    """How far the shooter ran with the ball straight before shooting."""
    shot = match.events[at]
    for earlier in reversed(match.events[max(at - 6, 0) : at]):
        if earlier.team.id == shot.team.id:
            if not (earlier.carry and earlier.player == shot.player):
                break
            (x0, y0), (x1, y1) = _metres(earlier, earlier.location), _metres(earlier, earlier.carry.end_location)
            return None if x0 is None or y0 is None or x1 is None or y1 is None else math.hypot(x1 - x0, y1 - y0)
    return 0.0


def _assist(key_pass: Event | None) -> str:
    if key_pass is None or (ball := key_pass.pass_) is None:
        return "none"
    if ball.through_ball or ball.technique.name == "Through Ball":
        return "through_ball"
    if ball.cut_back:
        return "cut_back"
    if ball.cross:
        return "cross"
    if ball.body_part.name == "Head":
        return "headed_pass"
    return "high_pass" if ball.height.name == "High Pass" else "pass"
