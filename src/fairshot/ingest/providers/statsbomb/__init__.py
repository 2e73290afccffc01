"""StatsBomb's raw JSON: event, line-up and match files."""

from fairshot.ingest.providers.statsbomb.events import read_events
from fairshot.ingest.providers.statsbomb.metadata import read_lineups, read_matches

__all__ = ["read_events", "read_lineups", "read_matches"]
