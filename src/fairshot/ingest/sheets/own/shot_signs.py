"""Telling a sheet of shots whose x and y go by other names from a table of totals."""

import re

import pandas as pd

from fairshot import tables
from fairshot.ingest.sheets import delimited
from fairshot.ingest.sheets.own import mapping, vocabulary
from fairshot.ingest.sheets.totals import headings

_OF_A_SHOT = {*tables.OUTCOMES, "no_goal", "shot", "head", "open_play"}
_ALSO_OF_A_SHOT = (None, "Minutes", "Goals", "xG")  # labels of totals that a single shot can have too
_HEADINGS = {"bodypart", "along", "across", "angle", "shooter"}
_MATCH_RESULT = r"(?i)([wdlt]|win|won|draw|drew|loss|lost)\b.*|\d+ ?[-–:] ?\d+.*"


def has_a_row_per_shot(text: str, above: int) -> bool:
    """Going by its first rows: a column of words such as Goal and Saved, or a shot's headings and nothing counted."""
    header, body = delimited.header_and_body(delimited.top_lines(text), above)
    top = delimited.as_table({number: row[: len(header)] for number, row in body.items()}, header)
    columns = [column.dropna() for _, column in top.items()]
    if any(map(_describes_shots, columns)):
        return True
    if any(headings.label_of(heading) not in _ALSO_OF_A_SHOT for heading in header):
        return False
    roles = mapping.proposed_columns(header)
    return (
        not _HEADINGS.isdisjoint(map(delimited.column_key, header))
        or any(_is_a_clock(column) for column in columns)
        or ("outcome" in roles and not top[roles["outcome"]].dropna().str.fullmatch(_MATCH_RESULT).all())
        or ("goal" in roles and not top[roles["goal"]].str.fullmatch(r"[2-9]|[1-9]\d+").any())
    )


def _is_a_clock(column: pd.Series) -> bool:
    """Time played is headed Minutes or Min, and is seldom within one match."""
    return (
        delimited.column_key(column.name) == "minute"
        and not column.str.fullmatch(r"1[3-9]\d|[2-9]\d\d|\d.?\d{3}").any()
    )


def _describes_shots(column: pd.Series) -> bool:
    """Tor and Gol are names and positions too, so most of its cells must be such words."""
    words = [word for word in column if re.match(r"[^\W\d]", word)]
    senses = [vocabulary.plain_meaning(word, "outcome", "") or frozenset() for word in words]
    return any(sense & _OF_A_SHOT for sense in senses) and sum(map(bool, senses)) > len(column) / 2
