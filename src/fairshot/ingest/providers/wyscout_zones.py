"""Wyscout gives the zone of the goal that a shot went to, and not the point. Each stands for its middle."""

from fairshot import pitch
from fairshot.ingest.providers.game import Play

# A code is g (goal), p (post) or o (out), then t or b for top or bottom and l or r for the shooter's left or right.
BY_TAG = dict(
    enumerate(
        (
            *("gb", "gbr", "gc", "gl", "glb", "gr", "gt", "gtl", "gtr"),
            *("obr", "ol", "olb", "or", "ot", "otl", "otr"),
            *("pbr", "pl", "plb", "pr", "pt", "ptl", "ptr"),
        ),
        start=1201,
    )
)
_ASIDE_M = {"g": pitch.GOAL_WIDTH_M / 3, "p": pitch.GOAL_WIDTH_M / 2, "o": pitch.GOAL_WIDTH_M / 2 + 2}
_TOP_M = {"g": pitch.GOAL_HEIGHT_M * 5 / 6, "p": pitch.GOAL_HEIGHT_M, "o": pitch.GOAL_HEIGHT_M + 1}
_OUTCOMES = {"p": "post", "o": "off_target"}


def place(shot: Play, zone: str | None) -> None:
    if zone is None or zone not in BY_TAG.values():
        return
    kind, where = zone[0], zone[1:]
    shot.end_y = pitch.CENTRE_Y + _ASIDE_M[kind] * (("l" in where) - ("r" in where))
    shot.end_z = _TOP_M[kind] if "t" in where else pitch.GOAL_HEIGHT_M / (6 if "b" in where else 2)
    shot.end = (pitch.LENGTH_M, shot.end_y)
    if shot.outcome != "blocked" and (shot.outcome != "goal" or kind == "o"):
        shot.outcome = _OUTCOMES.get(kind, "saved")
