"""What stands out in a dataset."""

from fairshot.features.declaration import Feature, Page
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["action_values", "data", "finishing", "match", "recruitment", "season", "xg"],
    pages=[Page("overview", "Home", "", 10, right=Right.ENTER)],
)
