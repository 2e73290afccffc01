"""Whom to watch."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["finishing", "kpis", "players", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("shortlist", "Shortlist", "Performance", 50)],
)
