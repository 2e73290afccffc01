"""Where a team is strong and weak."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["finishing", "season", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("next_opponent", "Next opponent", "Performance", 70)],
)
