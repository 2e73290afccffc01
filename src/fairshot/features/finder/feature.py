"""From a question, or from any count, to the actions; their video; and playlists of clips."""

from fairshot.features.declaration import Feature, Page

FEATURE = Feature(
    __name__,
    uses=["data", "xg"],
    pages=[Page("finder", "Finder", "Performance", 62), Page("playlists", "Playlists", "Performance", 64)],
    commands={
        "find": "CSV: the sequences of actions that answer a question; or Sportscode XML",
        "playlist": "write a playlist as CSV, Sportscode XML or one cut MP4",
        "video-folders": "name the folders whose videos the app may play",
    },
    playlists=["views.playlist:attachments"],
)
