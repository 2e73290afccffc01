"""Whom to watch, and what they would do for us."""

from fairshot.features.declaration import Feature, Page

FEATURE = Feature(
    __name__,
    uses=["finishing", "kpis", "players", "xg"],
    pages=[
        Page("search", "Search", "Recruitment", 102),
        Page("lists", "Player lists", "Recruitment", 104),
        Page("shortlist", "Shortlist", "Recruitment", 106),
    ],
    commands={"project": "CSV: each player's rates next season, in each league"},
    reports=["views.lists:draft"],
)
