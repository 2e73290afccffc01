"""Datasets that follow a folder or a provider's account, and the reports that their new matches bring."""

from fairshot.features.declaration import Feature
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["data", "match"],
    commands={
        "follow": "have a dataset follow a folder, a StatsBomb season or a Wyscout season",
        "sync": "import what is new in a dataset's feeds, and run the templates that are due",
    },
    rights={"follow": Right.ADMIN, "sync": Right.EDIT},
)
