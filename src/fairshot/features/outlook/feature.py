"""The real table, where it is heading, and how such forecasts have done."""

from fairshot.features.declaration import Feature, Page

FEATURE = Feature(
    __name__,
    uses=["season"],
    pages=[Page("season", "Season", "Teams", 250)],
    commands={"outlook": "CSV: each team's table and where it is heading, or every match's forecast"},
)
