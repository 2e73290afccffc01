"""One player, whole."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["action_values", "finder", "finishing", "players", "recruitment", "skills", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("player", "Player", "Performance", 40)],
    reports=["views.dossier:draft"],
)
