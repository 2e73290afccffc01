"""Reports and links for coaches."""

from fairshot.features.declaration import Feature, Page

FEATURE = Feature(
    __name__,
    uses=["data"],
    pages=[Page("shared_links", "Shared links", "Trust", 170, dated=False)],
    commands={
        "report": "write a dataset's leaderboard, or a match, as one HTML file",
        "share": "make a link to a dataset's leaderboard, or a match, and print it",
        "key": "print the address that signs you in",
    },
)
