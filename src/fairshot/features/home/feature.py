"""My week, what stands out in the league, and the search box."""

from fairshot.features.declaration import Feature, Page
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=[
        *("action_values", "data", "finishing", "match", "opponent", "outlook", "recruitment", "season", "team_style"),
        "xg",
    ],
    pages=[Page("overview", "Home", "", 10, right=Right.ENTER)],
    sidebar=["controls.search_box:draw"],
    ahead={"ahead:first_cards": 10, "ahead:costly_cards": 120},
)
