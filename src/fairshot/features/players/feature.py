"""One player's page, and every player's metrics match by match."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__, uses=["finishing", "xg"], needs=[Has.SHOTS], pages=[Page("player", "Player", "Performance", 40)]
)
