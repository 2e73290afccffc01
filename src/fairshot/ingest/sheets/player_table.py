"""A table of players with their ages or dates of birth, as CSV or Excel."""

import re
from datetime import date

import pandas as pd

from fairshot.errors import BadFile
from fairshot.ingest.files import workbooks
from fairshot.ingest.sheets import cells, delimited

MOST_MB = 20
_YOUNGEST, _OLDEST = 5, 90
# Of two headings with one meaning, the earlier in its list is used.
_HEADINGS = {
    "player": ("playername", "player", "fullname", "name"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "team": ("team", "club", "squad", "teamname", "clubname", "teamtitle", "currentclub", "currentclubname"),
    "id": ("playerid", "id"),
    "born": ("dateofbirth", "birthdate", "dob", "birthday", "born", "birthyear", "yearofbirth"),
    "age": ("age",),
}
_SUMMARY = r"(grand |squad |opponent )?(totals?|sum|average|mean):?"
_HOW = "A player table needs a column called Player or Name, and one called Date of birth, Born or Age."


def read_player_table(content: bytes, encoding: str | None = None) -> pd.DataFrame:
    """`row`, `player`, `team`, `id`, and `born`, `age` or `birth_year`, for the rows that give any of those."""
    if len(content) > MOST_MB * 2**20:
        raise BadFile(f"is over the limit of {MOST_MB} MB. Keep only the names, clubs and ages.")
    by_sheet = [_people(sheet) for text in workbooks.texts_of(content, encoding) if (sheet := _sheet(text)) is not None]
    if not by_sheet:
        raise BadFile(f"has no such headings. {_HOW}")
    people = pd.concat(by_sheet, ignore_index=True).dropna(subset=["born", "age", "birth_year"], how="all")
    if people.empty:
        raise BadFile("has no row with both a name and an age or a date of birth.")
    return people


def _columns(headings: list[str]) -> dict[int, str]:
    keys = [delimited.column_key(re.sub(r"\(.*\)", "", heading)) for heading in headings]
    places = {meaning: [keys.index(key) for key in known if key in keys] for meaning, known in _HEADINGS.items()}
    return {at[0]: meaning for meaning, at in places.items() if at}


def _sheet(text: str) -> pd.DataFrame | None:
    lines = delimited.lines_of(text)
    for above, line in enumerate(lines[: delimited.ROWS_ABOVE_HEADER]):
        meanings = set(_columns(delimited.rough_cells(line[:10_000])).values())
        if ("player" in meanings or {"first", "last"} <= meanings) and meanings & {"born", "age"}:
            header, body = delimited.header_and_body(lines, above)
            columns = _columns(header)
            for at in columns:
                if header.count(header[at]) > 1:
                    raise BadFile(f"has two columns called {header[at]}. Remove one.")
            table = delimited.as_table(body, [columns.get(at) for at in range(len(header))])
            return table.reindex(columns=list(_HEADINGS)).astype("str")
    return None


def _people(sheet: pd.DataFrame) -> pd.DataFrame:
    sheet = sheet.assign(player=sheet["player"].fillna((sheet["first"].fillna("") + " " + sheet["last"]).str.strip()))
    sheet = sheet[sheet["player"].notna() & ~sheet["player"].str.fullmatch(_SUMMARY, case=False)]
    this_year = date.today().year
    # FBref writes an age as years and days, and Transfermarkt a date with the age after it.
    age = cells.decimals(sheet["age"].str.replace(r"-\d{3}$", "", regex=True).rename("the age")) // 1
    cells.refuse(sheet["age"], (age < _YOUNGEST) | (age > _OLDEST), "which is no player's age. Correct the row.")
    written = sheet["born"].str.replace(r" ?\(\d+\)$", "", regex=True).rename("the date of birth")
    only_year = written.str.fullmatch(r"\d{4}(\.0)?")
    partial = ~only_year & written.notna() & ~written.str.contains(r"\d\D+\w+\W+\d|[^\W\d]+\W+\d+\w*\W+\d|\d{5}")
    cells.refuse(written, partial, "which is neither a whole date nor a year. Write dates as 2001-12-31.")
    born, year = cells.days(written.mask(only_year)), written.where(only_year).astype(float)
    years_ago = this_year - born.dt.year.fillna(year)
    cells.refuse(
        written, (years_ago < _YOUNGEST) | (years_ago > _OLDEST), "which is no player's. Write the year in full."
    )
    return pd.DataFrame(
        {
            "row": sheet.index,
            "player": sheet["player"],
            "team": sheet["team"],
            "id": sheet["id"].str.removesuffix(".0"),
            "born": born.dt.date,
            "age": age,
            "birth_year": year,
        }
    )
