"""The briefing on the next opponent."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["finishing", "season", "set_pieces", "team_style", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("next_opponent", "Next opponent", "Teams", 220)],
    reports=["views.briefing:draft"],
    ahead={"ahead:next_opponent": 30},
)
