"""What happened in one match, and the templates that report it each week."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["action_values", "kpis", "season", "set_pieces", "team_style", "xg"],
    needs=[Has.SHOTS],
    pages=[Page("matches", "Match report", "Matches", 110)],
    reports=["views.match_reports:draft"],
    sidebar=["controls:buttons"],
    banner=["controls:outcome"],
    ahead={"ahead:newest_match": 20, "ahead:every_part": 35},
)
