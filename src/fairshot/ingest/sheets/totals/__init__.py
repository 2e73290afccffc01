"""Tables of totals for teams, matches or players, such as FBref's."""

from fairshot.ingest.sheets.totals.table import FORMAT, RepeatedRows, read_totals

__all__ = ["FORMAT", "RepeatedRows", "read_totals"]
