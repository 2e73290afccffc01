"""Whether a metric repeats, and whether people who know the game agree with it."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["action_values", "finishing", "kpis", "players", "xg"],
    needs=[Has.SHOTS],
    pages=[
        Page("reliability", "Reliability", "Lab", 550),
        Page("face_validity", "Face validity", "Lab", 560, right=Right.EDIT),
    ],
    commands={"reliability": "CSV: how well each player metric repeats, and Franks's meta-metrics"},
)
