"""Who scores, or saves, more than expected: shooters, keepers and teams."""

from fairshot.features.declaration import Feature, Page
from fairshot.needs import Has

FEATURE = Feature(
    __name__,
    uses=["xg"],
    needs=[Has.SHOTS],
    pages=[Page("leaderboard", "Finishing leaderboard", "Players", 310)],
    commands={
        "leaderboard": "CSV: rGAX with its interval and a verdict, for each player, keeper or team",
        "forecast": "CSV: the goals above xG to expect from each player's next 100 shots",
        "robustness": "CSV: how far GAX and rGAX move when xG is trained on other selections of shots",
    },
    reports=["views.leaderboard:draft"],
    metrics=["analysis.metrics:FAMILIES"],
    ahead={"ahead:shooters": 40},
)
