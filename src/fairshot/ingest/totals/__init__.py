"""Tables of totals for teams, matches or players, such as FBref's."""

from fairshot.ingest.totals.table import FORMAT, read_totals

__all__ = ["FORMAT", "read_totals"]
