"""Who passes, dribbles, heads, tackles and keeps goal better than expected."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["finder", "finishing", "players"],
    needs=[Has.ALL_EVENTS],
    pages=[Page("skills", "Skills", "Players", 330)],
    commands={"skills": "CSV: who passes, dribbles, heads or tackles better than expected"},
    metrics=["analysis.metrics:FAMILIES"],
    ahead={"ahead:first_skill": 90},
)
