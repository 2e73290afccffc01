"""FBref's log of a match's shots, which has no locations."""

import pandas as pd

from fairshot.ingest.files import workbooks
from fairshot.ingest.sheets import cells, delimited
from fairshot.ingest.sheets.totals.grids import html_tables

FORMAT = "FBref shot log"
_TELLING = {"minute", "player", "outcome", "distance", "bodypart", "notes", "squad"}
_KEPT = {"date", "competition", "comp", "season", "minute", "player", "squad", "opponent", "xg", "outcome", "bodypart"}
_PENALTY = r"(?i)\s*\(pen\)$"


def shot_log(text: str) -> pd.DataFrame | None:
    """As an own sheet, or None for any other table. Player is there again for those who set the shot up."""
    if text.lstrip().startswith("<"):  # its "Excel" download
        text = workbooks.as_text(list(next(html_tables(text), {}).values()))
    above = delimited.find_header(text, lambda keys: keys >= _TELLING and not keys & {"x", "y"})
    if above is None:
        return None
    header, body = delimited.header_and_body(delimited.lines_of(text), above)
    keys = list(map(delimited.column_key, header))
    log = delimited.as_table(body, [None if key in keys[:place] else key for place, key in enumerate(keys)])
    log = log[log["squad"].notna() | log["outcome"].notna()]
    delimited.require(log, (), "an FBref shot log")
    situation = pd.Series(index=log.index, dtype="str").case_when(
        [
            (log["player"].str.contains(_PENALTY), "penalty"),
            (log["notes"].str.contains("(?i)free kick"), "free kick"),
        ]
    )
    return log[[key for key in log if key in _KEPT]].assign(
        squad=cells.without_flags(log["squad"]),
        player=log["player"].str.replace(_PENALTY, "", regex=True),
        situation=situation,
        **dict.fromkeys("xy", pd.Series(index=log.index, dtype="str")),
    )
