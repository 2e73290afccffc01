"""One player, whole."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["action_values", "finder", "finishing", "players", "recruitment", "skills", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("player", "Dossier", "Players", 320, right=Right.ENTER)],
    reports=["views.dossier:draft"],
    ahead={"ahead:first_player": 80},
)
