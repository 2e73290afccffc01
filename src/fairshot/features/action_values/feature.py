"""What each action is worth, and each team's chance of winning."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["finishing", "kpis", "season", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("action_values", "Action values", "Players", 340)],
    commands={"values": "CSV: the value of each player's actions, by models that did not see the match"},
    metrics=["analysis.metrics:FAMILIES"],
)
