"""Corners, free kicks, long throws and penalties, for and against."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["team_style", "xg"],
    needs=[Has.SHOTS, Has.ALL_EVENTS],
    pages=[Page("set_pieces", "Set pieces", "Teams", 230)],
)
