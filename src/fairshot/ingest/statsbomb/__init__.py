"""StatsBomb's raw JSON: event, line-up and match files."""

from fairshot.ingest.statsbomb.events import read_events
from fairshot.ingest.statsbomb.metadata import read_lineups, read_matches

__all__ = ["read_events", "read_lineups", "read_matches"]
