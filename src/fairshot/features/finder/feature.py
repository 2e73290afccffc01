"""From a question, or from any count, to the actions; their video; and playlists of clips."""

from fairshot.features.declaration import Feature, Page
from fairshot.roles import Right

FEATURE = Feature(
    __name__,
    uses=["data", "xg"],
    pages=[Page("finder", "Finder", "Matches", 120), Page("playlists", "Playlists", "Matches", 130)],
    commands={
        "find": "CSV: the sequences of actions that answer a question; or Sportscode XML",
        "playlist": "write a playlist as CSV, Sportscode XML or one cut MP4",
        "video-folders": "name the folders whose videos the app may play",
    },
    rights={"video-folders": Right.ADMIN},
    playlists=["views.playlist:attachments"],
)
