"""Reports and links for coaches."""

from fairshot.features.declaration import Feature, Page
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["data"],
    pages=[Page("shared_links", "Shared links", "Club", 710, dated=False, right=Right.SHARE)],
    commands={
        "report": "write a dataset's leaderboard, or a match, as one HTML file",
        "share": "make a link to a dataset's leaderboard, or a match, and print it",
    },
    rights={"share": Right.EDIT},
)
