"""What both of Wyscout's versions say alike: periods, places, and the zone of the goal that a shot went to."""

from typing import Literal

import msgspec

from fairshot import pitch, tables
from fairshot.ingest.providers.game import Play

Period = Literal["1H", "2H", "E1", "1E", "E2", "2E", "P"]
PERIODS = {"1H": 1, "2H": 2, "E1": 3, "1E": 3, "E2": 4, "2E": 4, "P": tables.SHOOT_OUT}
# A code is g (goal), p (post) or o (out), then t or b for top or bottom and l or r for the shooter's left or right.
ZONES = dict(  # by their tags in version 2
    enumerate(
        (
            *("gb", "gbr", "gc", "gl", "glb", "gr", "gt", "gtl", "gtr"),
            *("obr", "ol", "olb", "or", "ot", "otl", "otr"),
            *("pbr", "pl", "plb", "pr", "pt", "ptl", "ptr"),
        ),
        start=1201,
    )
)
# A 3 or a 5 at the end says how many are in the line.
_POSITIONS = {
    **{code: code for code in ("GK", "RB", "RCB", "CB", "LCB", "LB", "RWB", "LWB", "RW", "LW", "SS")},
    **{"RB5": "RWB", "LB5": "LWB", "RCB3": "RCB", "LCB3": "LCB", "RDMF": "RDM", "DMF": "CDM", "LDMF": "LDM"},
    **{"RCMF": "RCM", "RCMF3": "RCM", "LCMF": "LCM", "LCMF3": "LCM", "AMF": "CAM", "CF": "ST"},
    **{"RAMF": "RW", "LAMF": "LW", "RWF": "RW", "LWF": "LW"},
}
_ASIDE_M = {"g": pitch.GOAL_WIDTH_M / 3, "p": pitch.GOAL_WIDTH_M / 2, "o": pitch.GOAL_WIDTH_M / 2 + 2}
_TOP_M = {"g": pitch.GOAL_HEIGHT_M * 5 / 6, "p": pitch.GOAL_HEIGHT_M, "o": pitch.GOAL_HEIGHT_M + 1}
_OUTCOMES = {"p": "post", "o": "off_target"}


class Place(msgspec.Struct, gc=False):
    x: float
    y: float


def position(code: str | None) -> str | None:
    return _POSITIONS.get((code or "").upper())


def aim(shot: Play, zone: str | None) -> None:
    """Each zone stands for its middle. The outcome is the one that the shot had if it was no goal."""
    if zone is None or zone not in ZONES.values():
        return
    kind, where = zone[0], zone[1:]
    shot.end_y = pitch.CENTRE_Y + _ASIDE_M[kind] * (("l" in where) - ("r" in where))
    shot.end_z = _TOP_M[kind] if "t" in where else pitch.GOAL_HEIGHT_M / (6 if "b" in where else 2)
    shot.end = (pitch.LENGTH_M, shot.end_y)
    if shot.outcome != "blocked":
        shot.outcome = _OUTCOMES.get(kind, "saved")
