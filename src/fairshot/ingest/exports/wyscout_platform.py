"""The tables that Wyscout's platform exports, with a heading for every column. They are then tables of totals."""

import re

import pandas as pd

from fairshot.ingest.files import workbooks
from fairshot.ingest.reading import Reading
from fairshot.ingest.sheets import delimited, totals
from fairshot.ingest.sheets.delimited import column_key

_BLANK = r"(unnamed.*|x?\d*|column\d+)"  # under a merged heading, as Excel, pandas and R write it
_FIXTURE = r"(.+) [-–—] (.+?)(?: \([A-Z]\))? \d+:\d+.*"  # Real Madrid - Liverpool 1:0
_CLUB_THEN = "teamwithinselectedtimeframe"
_TELLING = {_CLUB_THEN, "padjinterceptions", "successfuldefensiveactionsper90", "contractexpires"}
_PARTS = r"(.+?) ?[/(_] ?(on.target|accurate|won|with.shots|converted|successful|low.+high|runs.+crosses)\)?"


def read(text: str, path: str) -> Reading | None:
    above = delimited.find_header(text, lambda keys: {"match", "team", "duration", "date"} <= keys)
    of_teams = above is not None
    if not of_teams:
        above = delimited.find_header(text, lambda keys: "player" in keys and bool(keys & _TELLING))
    if above is None:
        return None
    header, body = delimited.header_and_body(delimited.lines_of(text), above)
    rows = {above + 1: _team_headings(header) if of_teams else _player_headings(header)} | body
    if of_teams:
        rows = _with_opponents(rows, above + 1)
    delimiter = delimited.delimiter_of(delimited.top_lines(text)[above])  # it says something of the decimal mark
    return totals.read_totals(workbooks.as_text((rows.get(n, []) for n in range(1, max(rows) + 1)), delimiter), path)


def _player_headings(header: list[str]) -> list[str]:
    """Team is today's club, and the numbers are from the club of the time. The second aerial duels are keepers'."""
    keys = list(map(column_key, header))
    names = dict(enumerate(header))
    for place, key in enumerate(keys):
        if _CLUB_THEN in keys and key in ("team", _CLUB_THEN):
            names[place] = "Team" if key == _CLUB_THEN else "Club today"
        elif re.fullmatch(r"aerialduelsper90\d*", key) and any(
            it.startswith("aerialduelsper90") for it in keys[:place]
        ):
            names[place] = "Goalkeeper's aerial duels per 90"
    return list(names.values())


def _team_headings(header: list[str]) -> list[str]:
    """ "Shots / on target" stands over three columns: all shots, those on target, and their share."""
    names = [{"concededgoals": "Goals against"}.get(column_key(heading), heading) for heading in header]
    for place, heading in enumerate(header):
        if not (split := re.fullmatch(_PARTS, heading.strip(), re.IGNORECASE)):
            continue
        whole, rest = (part.replace("_", " ") for part in split.groups())
        several = re.findall(r"low|medium|high|runs|crosses", rest.lower())
        parts = [f"{whole} ({part})" for part in several] or [f"{whole} {rest}", f"{whole} {rest}, %"]
        under = header[place + 1 : place + 1 + len(parts)]
        merged = rf"{_BLANK}|{column_key(heading)}\d*"
        if len(under) == len(parts) and all(re.fullmatch(merged, column_key(it)) for it in under):
            names[place : place + 1 + len(parts)] = [whole, *parts]
    return names


def _with_opponents(rows: dict[int, list[str]], at: int) -> dict[int, list[str]]:
    """Each match has a row for both teams, and its label names the home side first."""
    keys = list(map(column_key, rows[at]))
    kept = [
        key if key in ("date", "match", "team", "xg") and key not in keys[:n] else None for n, key in enumerate(keys)
    ]
    table = delimited.as_table({number: row for number, row in rows.items() if number != at}, kept)
    sides = table["match"].str.extract(f"^{_FIXTURE}$")
    at_home, away = (table["team"].str.casefold() == sides[n].str.casefold() for n in (0, 1))
    added = {
        "Opponent": sides[1].where(at_home, sides[0].where(away)),
        "Venue": pd.Series("Home", table.index).where(at_home).mask(away, "Away"),
    }
    if "xg" in table:
        xg = table["xg"].groupby([table["date"], table["team"].str.casefold()]).first()
        rivals = pd.MultiIndex.from_arrays([table["date"], added["Opponent"].str.casefold()])
        added["xG against"] = xg.reindex(rivals).set_axis(table.index)
    new = pd.DataFrame({name: it for name, it in added.items() if column_key(name) not in keys}, table.index).fillna("")
    cells = {at: list(new)} | dict(zip(new.index, new.to_numpy().tolist(), strict=True))
    return {n: [*row[: len(keys)], *[""] * (len(keys) - len(row)), *cells[n]] for n, row in rows.items()}
