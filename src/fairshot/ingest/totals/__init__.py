"""Tables of totals for teams, matches or players, such as FBref's."""

from fairshot.ingest.totals.table import read_totals

__all__ = ["read_totals"]
