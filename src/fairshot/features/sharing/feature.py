"""Reports and links for coaches."""

from fairshot.features.declaration import Feature, Page
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["data"],
    pages=[
        Page("report_builder", "Report builder", "Club", 705, dated=False, right=Right.SHARE),
        Page("shared_links", "Shared links", "Club", 710, dated=False, right=Right.SHARE),
    ],
    commands={
        "report": "write a report as HTML, PDF or PowerPoint",
        "share": "make a link to a dataset's leaderboard, or a match, and print it",
    },
    rights={"share": Right.EDIT},
)
