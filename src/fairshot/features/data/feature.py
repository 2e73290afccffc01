"""Bringing files in, correcting them, and taking them out again."""

from fairshot.features.declaration import Feature, Page
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    pages=[Page("data", "Data", "Club", 700, dated=False, right=Right.EDIT)],
    commands={
        "import": "add files to a dataset of the workspace, which is created if need be",
        "shots": "CSV: one row per shot",
        "actions": "CSV: one row per action, with its phase and tags",
        "matches": "CSV: one row per match, with its goals",
        "backup": "write everything that cannot be computed again to one zip; the app may be running",
        "restore": "put a backup in the workspace's place, and move what was there aside",
        "prune": "remove stored results that have not been used lately; uploads, models, reviews and links stay",
    },
    rights={"import": Right.EDIT, "backup": Right.ADMIN, "restore": Right.ADMIN, "prune": Right.ADMIN},
)
