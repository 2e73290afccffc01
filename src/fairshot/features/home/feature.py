"""What stands out in a dataset."""

from fairshot.features.declaration import Feature, Page

FEATURE = Feature(
    __name__,
    uses=["action_values", "data", "finishing", "match", "recruitment", "season", "xg"],
    pages=[Page("overview", "Overview", "Start", 10)],
)
