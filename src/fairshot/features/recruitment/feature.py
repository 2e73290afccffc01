"""Whom to watch, and what they would do for us."""

from fairshot.features.declaration import Feature, Page
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["finishing", "kpis", "players", "xg"],
    pages=[
        Page("search", "Search", "Recruitment", 410, right=Right.ENTER),
        Page("lists", "Lists and scout reports", "Recruitment", 430, right=Right.ENTER),
        Page("shortlist", "Shortlist", "Recruitment", 420, right=Right.ENTER),
    ],
    commands={"project": "CSV: each player's rates next season, in each league"},
    rights={"project": Right.ENTER},
    reports=["views.lists:draft"],
    ahead={"ahead:players": 60, "ahead:market": 70},
)
