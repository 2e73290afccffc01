"""How a team plays, against its league."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["finder", "players", "season", "xg"],
    needs=[Has.SHOTS, Has.ALL_EVENTS],
    pages=[Page("team", "Team", "Teams", 210)],
    commands={"style": "CSV: how each team plays, against its league"},
)
