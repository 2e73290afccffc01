"""Whether a metric repeats, and whether people who know the game agree with it."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["action_values", "finishing", "kpis", "players", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("reliability", "Reliability", "Trust", 150), Page("face_validity", "Face validity", "Trust", 160)],
    commands={"reliability": "CSV: how well each player metric repeats, and Franks's meta-metrics"},
)
