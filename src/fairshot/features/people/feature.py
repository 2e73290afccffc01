"""The club's people: their roles, their keys, and the log of what they have done."""

from fairshot.features.declaration import Feature, Page
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["data"],
    pages=[Page("people", "People", "Club", 720, dated=False, right=Right.ADMIN)],
    commands={
        "key": "print an address that signs you in",
        "people": "invite, list or remove people, or print the log of what they did",
    },
    rights={"key": Right.ENTER, "people": Right.ADMIN},
)
