"""A scout's ranking of players: a table, or just a list of names, best first."""

import re

import pandas as pd

from fairshot.errors import BadFile
from fairshot.ingest.files import encodings
from fairshot.ingest.sheets import cells, delimited
from fairshot.ingest.sheets.totals import numbers

MOST_PLAYERS = 300
_MOST_BYTES = 2**20
_COLUMNS = {
    "name": r"(player|full)?name|player",
    "team": r"team|club|squad",
    "rank": r"rank(ing)?|rk|place|order",
    "score": r"score|rating|grade|mark|points",
    "comment": r"comments?|notes?",
}


def read_ranking(content: bytes, encoding: str | None = None) -> pd.DataFrame:
    """`name`, `team`, `comment`, and `rank`, where 1 is best: from a Rank column, a Rating column, or the order."""
    if content.startswith(b"PK") or len(content) > _MOST_BYTES:
        raise BadFile("must be a CSV or text file of under 1 MB. In Excel, save the sheet as CSV.")
    lines = delimited.lines_of(encodings.decode(content, encoding).text)
    above = next((at for at, line in enumerate(lines) if "name" in map(_meaning, delimited.rough_cells(line))), None)
    table = _plain_list(lines) if above is None else _under_header(lines, above)
    table = table.reindex(columns=list(_COLUMNS)).astype("str").dropna(subset="name")
    if not 2 <= len(table) <= MOST_PLAYERS:
        raise BadFile(f"has {len(table)} name(s), and a ranking takes 2 to {MOST_PLAYERS}.")
    for column, sign in (("rank", 1), ("score", -1)):
        if table[column].notna().any():
            given = cells.filled(table[column]).str.replace(r"^[=#]|(st|nd|rd|th|[.=])$", "", regex=True).rename(column)
            values = numbers.to_numbers(given, set(), ",")
            cells.refuse(table[column], values.isna(), "which is not a number. Correct the row.")
            return table.assign(rank=(sign * values).rank(method="min")).drop(columns="score")
    return table.assign(rank=range(1, len(table) + 1)).drop(columns="score")


def _meaning(heading: str) -> str | None:
    return next(
        (name for name, pattern in _COLUMNS.items() if re.fullmatch(pattern, delimited.column_key(heading))), None
    )


def _under_header(lines: list[str], above: int) -> pd.DataFrame:
    header, body = delimited.header_and_body(lines, above)
    names = [_meaning(heading) for heading in header]
    table = delimited.as_table(body, [name if names.index(name) == at else None for at, name in enumerate(names)])
    if not {"rank", "score"} & set(names):
        others = delimited.as_table(body, [None if name else str(at) for at, name in enumerate(names)])
        for at, column in others.items():
            values = numbers.to_numbers(column, set(), ",")
            if values.notna().all() and not (values.is_monotonic_increasing or values.is_monotonic_decreasing):
                raise BadFile(
                    f"has numbers under {header[int(at)]!r}, and it is unclear whether they or the order of the rows "
                    "rank the players. Call that column Rank (1 is best) or Rating (more is better), or remove it."
                )
    return table


def _plain_list(lines: list[str]) -> pd.DataFrame:
    rows = {}
    for number, line in enumerate(lines, start=1):
        if entry := re.fullmatch(r"(?:([0-9]+)[.),;:\s]+)?(.*\w.*)", line.strip(' \t\n",;')):
            rows[number] = entry.groups()
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["rank", "name"], dtype="str")
    if table["name"].str.contains(r"\d").mean() > 0.5:
        raise BadFile("has no Player or Name column. Add that heading, and Rank or Rating over the numbers.")
    return table[table["rank"].notna()] if table["rank"].notna().mean() > 0.5 else table.assign(rank=None)
