"""One file of totals as long rows: who, when, which column, what value."""

import re
from pathlib import PurePosixPath

import pandas as pd

from fairshot import tables
from fairshot.errors import BadFile
from fairshot.ingest.assembly import labels
from fairshot.ingest.reading import Reading, from_columns, joined
from fairshot.ingest.sheets import cells
from fairshot.ingest.sheets.delimited import column_key
from fairshot.ingest.sheets.totals import headings, numbers, profiles
from fairshot.ingest.sheets.totals.grids import Grid, grids
from fairshot.spelling import name_key
from fairshot.stats.folds import digest

FORMAT = "Table of totals"
IDENTITY = ["level", "who", "season", "competition", "match"]
_SUMMARY_ROW = r"(?i)((squad|opponent|league|grand) )?(totals?|average|mean|sum)|\d+ (clubs|seasons|squads)"
_ON_THE_BENCH = r"(?i)did not play|unused sub"
# Of the first position that a cell names. The first pattern that fits wins.
_POSITIONS = {
    "Goalkeeper": r"gk?|.*keeper",
    "Midfielder": r"m|mf|mid|[lrc]?[adc]?m[clrf]?|.*midfield(er)?",
    "Defender": r"d[flrc]?|def|[lrc]?[cwf]?b|.*(back|defender|defen[cs]e)",
    "Forward": r"f|fwd?|[lrc]?[wf]|[lr]wf|s[ts]|att|.*(forward|striker|wing(er)?|attack(er)?)",
}
_MOST_DOUBLED = 0.05  # of a table's players; with more, its rows are something else, such as matches or shots
_VENUES = {"Home": "Home", "H": "Home", "Away": "Away", "A": "Away"}


class RepeatedRows(BadFile):
    """A table in which someone has several rows that nothing tells apart, as in a sheet of shots."""


def read_totals(text: str, path: str) -> Reading | None:
    readings = [reading for grid in grids(text) if (reading := _read_grid(grid, path))]
    return joined(FORMAT, readings) if readings else None


def _read_grid(grid: Grid, path: str) -> Reading | None:
    table = grid.cells[grid.cells.count(axis=1) > 1]  # a credit line under the table has one cell
    table = table[~table.iloc[:, 0].str.fullmatch(_SUMMARY_ROW)]
    table = table[~table.apply(lambda column: column.str.contains(_ON_THE_BENCH)).any(axis=1)]
    keys: dict[str, pd.Series] = {}
    for heading in table:
        if (key := headings.key_of(heading)) and table[heading].notna().any():
            keys.setdefault(key, table[heading])
    measures = [h for h in table if not headings.key_of(h) and _holds_numbers(table[h])]
    if not keys:  # no header: the names are in the only column of text
        words = [heading for heading in table if heading not in measures]
        if len(words) != 1 or not table[words[0]].is_unique:
            return None
        keys["team"] = table[words[0]]
    if len(measures) < 2 or table.empty or not keys.keys() & {*headings.NAME_KEYS, "opponent"}:
        return None

    if (
        {"date", "position"} <= keys.keys()
        and not keys.keys() & {"player", "name"}
        and "start" in map(column_key, table)
    ):
        keys["player"] = pd.Series(PurePosixPath(path).stem, table.index, dtype="str")  # one player's match log

    try:
        rows = _describe(keys, path)
        values = _values(table.loc[rows.index, measures], grid.delimiter)
    except BadFile as error:
        described = pd.DataFrame(keys)[~table.duplicated()].dropna()
        raise RepeatedRows(str(error)) if described.duplicated().any() else error from None
    rows = _distinct(rows, values, table)
    long = values.loc[rows.index].melt(var_name="column", ignore_index=False).join(rows)
    long["column"] = long["column"].mask(long.pop("against"), long["column"].map(_against))
    long["layout"] = "|".join(sorted(map(column_key, values)))
    # Where a table has both "xG against" and the opponent's "xG", they are one column.
    long = long.sort_values("value", key=pd.isna, kind="stable").drop_duplicates([*IDENTITY, "column"])
    by_name = {"totals": long.sort_index(kind="stable")}
    if (rows["level"] == "player").all():
        people = rows[["who", "name", "team", "season"]].fillna({"season": tables.UNKNOWN_SEASON})
        by_name["profiles"] = people.join(profiles.of_players(table).dropna(how="all"), how="inner").assign(
            file=PurePosixPath(path).stem
        )
    return Reading(FORMAT, {name: from_columns(name, own) for name, own in by_name.items()})


def _holds_numbers(column: pd.Series) -> bool:
    """A known heading over empty cells is a column of missing numbers, which is not a column of zeros."""
    if column.isna().all():
        return headings.label_of(column.name) is not None
    share = numbers.bare(column).count() / column.count()
    return bool(share >= 0.8 or (share > 0 and headings.label_of(column.name)))


def _values(text: pd.DataFrame, delimiter: str) -> pd.DataFrame:
    marks = set().union(*(numbers.decimal_marks(numbers.bare(column)) for _, column in text.items()))
    values = {}
    for heading, column in text.items():
        parsed = numbers.to_numbers(column, marks, delimiter)
        label = headings.label_of(heading)
        if label and label not in values:
            if not label.startswith("Goals"):  # a shoot-out is written as 1 (4)
                cells.refuse(
                    column, column.notna() & parsed.isna(), "which is not a number. Correct it, or leave it empty."
                )
            heading = label
        if heading == "Possession":
            parsed = parsed.mask(column.str.endswith("%") | (parsed > 1), parsed / 100)
        values[heading if heading not in values else f"{heading} (2)"] = parsed
    return pd.DataFrame(values)


def _describe(keys: dict[str, pd.Series], path: str) -> pd.DataFrame:
    """What each row is about. Rows without a name, and rows of sums, are dropped."""
    given = (
        pd.DataFrame(keys)
        .reindex(columns=["team", "born", "side", "opponent", "venue", "position", "competition"])
        .astype("str")
    )
    player = keys.get("player", keys.get("name") if "team" in keys or "position" in keys else None)
    # A team's match log, or its squad list, names the team only in the file's name.
    team = keys.get("team", keys.get("name") if player is None else None)
    team = (
        pd.Series(PurePosixPath(path).stem if player is None else "", given.index, dtype="str")
        if team is None
        else team
    )
    against = given["side"].str.casefold().isin(["opponent", "against"]) | team.str.contains(
        r"(?i)^(?:[a-z]{2,3} )?vs\.? "
    )
    team = cells.without_flags(team.str.replace(r"(?i)^([a-z]{2,3} )?vs\.? ", r"\1", regex=True))
    name = team if player is None else player
    real = name.notna() & ~name.str.fullmatch(_SUMMARY_ROW)

    parts = [keys[key] for key in ("match", "round") if key in keys][:1]
    if "date" in keys:
        real &= keys["date"].notna()
        parts = [cells.days(keys["date"][real]).dt.strftime("%Y-%m-%d").reindex(given.index)]
    if "opponent" in keys:
        parts.append(
            "v "
            + cells.without_flags(given["opponent"])
            + ("" if "date" in keys else (" " + given["venue"]).fillna(""))
        )
    match = pd.concat(parts, axis=1).fillna("").apply(" ".join, axis=1).str.strip() if parts else ""
    who = team.fillna("").map(name_key) + ("" if player is None else "/" + player.fillna("").map(name_key))
    namesakes = given["born"].groupby(who).transform("nunique") > 1
    return pd.DataFrame(
        {
            "level": "player" if player is not None else "match" if parts else "team",
            "who": who.mask(namesakes, who + "/" + given["born"].fillna("")),
            "name": name,
            "team": team,
            "season": _seasons(keys, path),
            "competition": cells.without_flags(given["competition"]),
            "named_competition": labels.competition_from(path),
            "match": match,
            "opponent": cells.without_flags(given["opponent"]),
            "venue": cells.known_words(given["venue"], _VENUES),
            "position": given["position"].map(_line, na_action="ignore").astype("str"),
            "against": against,
            "named_by_file": player is None and not keys.keys() & {"team", "name"} and "date" in keys,
        }
    )[real]


def _line(position: str) -> str | None:
    first = column_key(re.split(r"[,/;(]", position)[0]).rstrip("35")  # Wyscout's LCB3 plays in a back three
    first = first[:2] if re.fullmatch(r"(df|mf|fw|gk){2}", first) else first
    return next((line for line, pattern in _POSITIONS.items() if re.fullmatch(pattern, first)), None)


def _seasons(keys: dict[str, pd.Series], path: str) -> pd.Series | str | None:
    if "end_year" in keys:
        return cells.whole_numbers(keys["end_year"], most=2200).map(
            lambda year: labels.season_starting(int(year) - 1), na_action="ignore"
        )
    if "season" in keys:
        return keys["season"].map(
            lambda cell: labels.season_from(cell.replace("/", "-")) or re.sub(r"[.,]0+$", "", cell), na_action="ignore"
        )
    return labels.season_from(path)


def _distinct(rows: pd.DataFrame, values: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    identity = [*IDENTITY, "against"]
    rows = rows[~pd.concat([rows[identity], values], axis=1).duplicated()]
    doubled = rows.duplicated(identity, keep=False) & (rows["level"] == "player")
    names, everyone = rows.loc[doubled, "who"].nunique(), rows["who"].nunique()
    if (
        0 < names <= max(1, _MOST_DOUBLED * everyone)
        and names < everyone / 2
        and rows.groupby(identity, dropna=False).size().max() <= 3
    ):
        rows = rows.assign(who=rows["who"].mask(doubled, rows["who"] + "/" + _marks(rows[doubled], values, table)))
    if (again := rows.duplicated(identity)).any():
        row = again.idxmax()
        raise RepeatedRows(
            f"row {row}: {rows['name'][row]} appears again with other numbers. A table of totals has one row for "
            "each team or player; add a Season or a Date column that tells the rows apart."
        )
    return rows


def _marks(doubled: pd.DataFrame, values: pd.DataFrame, table: pd.DataFrame) -> pd.Series:
    """What tells namesakes apart in all their tables. Failing that, their numbers, which join to no other table."""
    marks = values.loc[doubled.index].apply(lambda row: digest(repr(row.tolist()))[:6], axis=1)
    for key in ("age", "id", "url"):
        for column in (table.loc[doubled.index, heading] for heading in table if column_key(heading) == key):
            alike = doubled[IDENTITY].assign(mark=column).duplicated(keep=False) | column.isna()
            marks = marks.where(alike, cells.ids(column).map(lambda cell: digest(cell)[:6], na_action="ignore"))
    return marks


def _against(column: str) -> str:
    """The opponent's number, seen from the team. Their "xG against" is its own xG."""
    return column.removesuffix(" against") if column.endswith(" against") else f"{column} against"
