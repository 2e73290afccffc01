from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(__name__, needs=[Has.SHOTS], pages=[Page("finder", "Finder", "Performance", place=72)])
