"""StatsBomb's events as tables: from statsbombpy, StatsBombR, mplsoccer's Sbopen, or pandas.json_normalize.

Each row is made into the event that it came from, so that one reader serves JSON and tables alike.
"""

import hashlib
import re
import string
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.assembly import labels
from fairshot.ingest.providers.statsbomb import events, excerpt, flat_csv
from fairshot.ingest.providers.statsbomb.flat_events import CODES, DETAILS, FLAGS, Rows, events_of
from fairshot.ingest.providers.statsbomb.schema import qualified
from fairshot.ingest.reading import Reading, from_columns, from_rows, joined
from fairshot.ingest.sheets import cells, delimited

FORMAT = "StatsBomb events, as a table"
_TELLTALES = {"shotstatsbombxg", "statsbombxg", "playpattern", "possessionteam", "shotfreezeframe", "shotkeypassid"}
_PLAIN = {
    *("id", "index", "period", "timestamp", "minute", "second", "possession", "duration", "type", "subtype", "matchid"),
    *("team", "teamid", "possessionteam", "possessionteamid", "player", "playerid", "position", "playpattern"),
    *("location", "locationx", "locationy", "x", "y", "underpressure", "competition", "competitionid", "season"),
    *("seasonid", "matchdate", "date", "teammate", "tactics", "tacticsformation"),
}
_OF_DETAILS = re.compile(
    rf"({'|'.join(map(delimited.column_key, DETAILS.values()))})?"
    rf"({'|'.join(map(delimited.column_key, CODES + FLAGS))}"
    r"|end(location)?[xyz]?|(replacement|recipient)(id)?|statsbombxg|keypassid|freezeframe)"
)
# What the JSON always records -> how the heading ends that a table needs for it.
_RECORDED_IN = {
    **{"aerial": "aerialwon", "card": "card", "substitution": "replacementid", "high": "height"},
    **dict.fromkeys(("through_ball", "inswinging", "outswinging", "straight"), "technique"),
    "under_pressure": "underpressure",
}
_YES_NO = {
    **dict.fromkeys(("true", "1", "yes", "wahr", "vrai"), "yes"),
    **dict.fromkeys(("false", "0", "no", "falsch", "faux"), "no"),
}
_DECIMALS = re.compile(r".*end(location)?[xyz]|duration|.*statsbombxg")
_EVENT_IDS = ("id", "shotkeypassid", "keypassid")
_OF_THE_MATCH = ("matchid", "competition", "competitionid", "season", "seasonid", "date")
_MOST_COUNTED = 1_000_000


def read_tidy(content: bytes, head: str, path: str) -> Reading | None:
    """Quickly, if it is UTF-8 with its headings in the first line. Any other table is left to `read_flat`."""
    header = head.partition("\n")[0].removesuffix("\r")
    keys = set(map(delimited.column_key, delimited.rough_cells(header)))
    if not _names_events(keys) or _names_frames(keys) or is_companion(header) or "\r" in header:
        return None
    sheet = flat_csv.sheet_of(content, header, _name_for, _is_varied)
    return None if sheet is None else _read_events(sheet, path)


def read_flat(text: str, path: str) -> Reading | None:
    if (above := delimited.find_header(text, _names_frames)) is not None:
        return _read_frames(delimited.sheet_under(text, above, _name_for))
    if (above := delimited.find_header(text, _names_events)) is None:
        return None
    return _read_events(delimited.sheet_under(text, above, _name_for), path)


def _read_events(sheet: pd.DataFrame, path: str) -> Reading:
    delimited.require(sheet, ["team"] if "teamid" not in sheet else [], "a table of StatsBomb's events")
    if not {"shotoutcome", "outcome"} & set(sheet):
        raise BadFile(
            "looks like a table of StatsBomb's events, but has no column shot_outcome. Export all its columns."
        )
    table, timed = _typed(sheet), "period" in sheet
    for name in list(sheet):  # its text is as large as the table, and the caller still has it
        del sheet[name]
    pa.default_memory_pool().release_unused()
    keys = ["period", "index" if "index" in table else "seconds"]
    order = table[keys].reset_index(drop=True).sort_values(keys, kind="stable").index.to_numpy()
    rows, match = Rows.of(table), pd.Series(table["matchid"].astype(float).fillna(np.inf).to_numpy()[order])
    matches = match.groupby(match).indices
    return joined(FORMAT, [_read_match(rows.only(order[own]), path, timed) for own in matches.values()])


def is_companion(text: str) -> bool:
    """Sbopen's other tables, of related events and of tactics."""
    return delimited.find_header(text, lambda keys: bool(keys & {"idrelated", "eventtacticsid"})) is not None


def _key(heading: str) -> str:
    return delimited.column_key(heading).removesuffix("name")


def _name_for(heading: str) -> str | None:
    key = _key(heading)
    return key if key in _PLAIN or _OF_DETAILS.fullmatch(key) else None


def _is_varied(name: str) -> bool:
    """Whether few of the column's cells are alike."""
    return name in (*_EVENT_IDS, "timestamp", "duration") or name.endswith(("location", "freezeframe"))


def _names_events(keys: set[str]) -> bool:
    """An analyst's sheet can have a play pattern too, so that alone does not make its x and y StatsBomb's."""
    keys = set(map(_key, keys))
    telling = keys & _TELLTALES
    return bool(telling and "location" in keys) or (
        bool(keys & {"x", "locationx"})
        and bool(telling - {"playpattern", "possessionteam"} or (len(telling) == 2 and "subtype" in keys))
    )


def _names_frames(keys: set[str]) -> bool:
    return {"id", "teammate", "positionname"} <= keys and bool(keys & {"x", "locationx"})


def _read_frames(sheet: pd.DataFrame) -> Reading:
    sheet = sheet.rename(columns={"locationx": "x", "locationy": "y"})
    delimited.require(sheet, ("x", "y"), "a table of StatsBomb's freeze frames")
    sheet = sheet.dropna(subset=["x", "y"]).drop_duplicates()
    frames = {
        "shot_id": qualified("") + cells.filled(sheet["id"]).str.lower(),
        "player_id": qualified("") + cells.ids(sheet["playerid"]) if "playerid" in sheet else pa.nulls(len(sheet)),
        "x": pitch.STATSBOMB.x_m(_on_pitch(sheet["x"], 120)),
        "y": pitch.STATSBOMB.y_m(_on_pitch(sheet["y"], 80)),
        "teammate": cells.words(cells.ids(cells.filled(sheet["teammate"])), _YES_NO) == "yes",
        "keeper": sheet["position"].str.casefold() == "goalkeeper",
    }
    read = {"loose_frames": from_columns("loose_frames", frames)}
    if {"playerid", "player"} <= set(sheet):
        people = pd.DataFrame({"player_id": frames["player_id"], "name": sheet["player"]})
        read["players"] = from_columns("players", people.dropna().drop_duplicates("player_id"))
    return Reading("StatsBomb freeze frames", read)


def _on_pitch(column: pd.Series, size: int) -> pd.Series:
    values = cells.decimals(column)
    cells.refuse(column, (values < -5) | (values > size + 5), "beyond StatsBomb's 120 x 80 pitch. Correct the row.")
    return values


def _each_once(column: pd.Series, convert: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Converts the first cell of each kind, so an error still names the first bad row."""
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    values = convert(column.iloc[firsts].astype("str"))
    return pd.Series(
        values.astype(float if values.dtype == float else bool if values.dtype == bool else "category").array.take(
            codes
        ),
        column.index,
    )


def _converter(name: str) -> Callable[[pd.Series], pd.Series] | None:
    if name in ("index", "period", "minute", "second", "possession"):
        return lambda column: cells.whole_numbers(column, _MOST_COUNTED).astype("Int64")
    if name.endswith("id"):
        return lambda column: cells.whole_numbers(column).astype("Int64")
    if _DECIMALS.fullmatch(name):
        return cells.decimals
    if name in ("x", "locationx", "y", "locationy"):
        return lambda column: _on_pitch(column, 120 if name.endswith("x") else 80)
    if name.endswith(("underpressure", *map(delimited.column_key, FLAGS))):
        return lambda column: cells.words(cells.ids(column), _YES_NO) == "yes"
    if name.endswith(("position", "playpattern", *map(delimited.column_key, CODES))):
        blank = "Shot" if name == "type" else np.nan
        return lambda column: column.map(_as_spelt, na_action="ignore").astype("str").fillna(blank)
    return None


def _as_spelt(word: str) -> str:
    return string.capwords(word).replace(" Xi", " XI")


def _plain_decimals(column: pd.Series) -> pd.Series | None:
    """If each is written as a program writes a number."""
    try:
        values = pd.Series(pa.chunked_array(column).cast(pa.float64()).to_numpy(), column.index)
    except pa.ArrowInvalid:
        return None
    return values if ((values.abs() < 1e15) == column.notna()).all() else None


def _typed(sheet: pd.DataFrame) -> pd.DataFrame:
    """Numbers, flags and StatsBomb's own spelling of its words, with the columns that every event needs."""
    table = sheet.copy(deep=False)
    for name, column in sheet.items():
        if name in _EVENT_IDS:
            table[name] = column.str.lower()
        elif name == "duration" and (seconds := _plain_decimals(column)) is not None:
            table[name] = seconds
        elif convert := _converter(name):
            table[name] = _each_once(column, convert)
    if "id" not in table:
        content = sheet.astype("str").fillna("").apply("|".join, axis=1)
        table["id"] = (content + content.groupby(content).cumcount().astype("str")).map(
            lambda row: hashlib.sha256(row.encode()).hexdigest()[:16]
        )
    for name in {"matchid", "minute", "second", "period"} - set(table):
        table[name] = np.nan
    for who in ("team", "possessionteam", "player"):
        if who in table or f"{who}id" in table:
            table[f"{who}id"] = _ids_of(table, who)
    if "passrecipientid" not in table and {"passrecipient", "player"} <= set(table):
        key = ["matchid", "teamid", "passrecipient"]
        people = table[[*key[:2], "player", "playerid"]].dropna(subset="player").drop_duplicates()
        known = people.set_axis([*key, "id"], axis=1).drop_duplicates(key, keep=False)  # not namesakes in one team
        table["passrecipientid"] = table[key].merge(known, how="left")["id"].array
    if "type" in sheet:
        has_shot = sheet.filter(["shotoutcome", "shotstatsbombxg"]).notna().any(axis=1)
        cells.refuse(sheet["type"], has_shot & (table["type"] != "Shot"), "but the row holds a shot. Correct it.")
    cells.filled(sheet.get("team", sheet.get("teamid")))
    if "date" in sheet or "matchdate" in sheet:
        table["date"] = _each_once(sheet.get("matchdate", sheet.get("date")), cells.days)
    if "type" not in sheet:
        table["type"] = "Shot"
    return table.assign(**_clock(table, sheet)).drop(columns=["timestamp", "second"], errors="ignore")


def _ids_of(table: pd.DataFrame, who: str) -> pd.Series:
    """Where an export has names alone, a number made from the name stands in."""
    if f"{who}id" in table:
        return table[f"{who}id"]
    known = {}
    if who == "team" and {"possessionteam", "possessionteamid"} <= set(table):
        pairs = table[["possessionteam", "possessionteamid"]].dropna().drop_duplicates()
        known = {name.casefold(): own_id for name, own_id in pairs.to_numpy()[::-1]}

    def id_of(name: str) -> int:
        return int(known.get(name, 2**48 + int(hashlib.sha256(name.encode()).hexdigest()[:12], 16)))

    return _each_once(table[who], lambda names: names.str.casefold().map(id_of, na_action="ignore").astype("Int64"))


def _clock(table: pd.DataFrame, sheet: pd.DataFrame) -> dict[str, pd.Series]:
    """Excel cuts a timestamp to 01:01.4, or makes it a time of day. It is used only where the minute bears it out."""
    minute = table["minute"].astype(float)
    if "period" not in sheet and "minute" in sheet and "shottype" in sheet:
        late = (minute >= 120) & (table["shottype"] == "Penalty")
        cells.refuse(sheet["minute"], late, "at a penalty that may be in a shoot-out. Export the column period too.")
    period = cells.filled(table["period"]).astype(int) if "period" in sheet else 1 + (minute >= 45).astype(int)
    wrong = period[~period.isin(list(tables.KICK_OFF_MINUTE))].astype("str").rename("period")
    cells.refuse(wrong, wrong.notna(), "but it must be 1 to 5.")
    by_minute = (60 * (minute - period.map(tables.KICK_OFF_MINUTE)) + table["second"].astype(float).fillna(0)).clip(
        0, 10_000
    )
    stamped = _seconds_in(sheet.get("timestamp", pd.Series(index=sheet.index, dtype="str")))
    seconds = stamped.mask((stamped - by_minute).abs() >= 61, by_minute).fillna(by_minute).fillna(0).clip(upper=10_000)
    return {"period": period, "seconds": seconds}


def _seconds_in(stamps: pd.Series) -> pd.Series:
    if stamps.str.fullmatch(r"[01]\d:[0-5]\d:[0-5]\d(\.\d{1,6})?").eq(stamps.notna()).all():
        times = pa.chunked_array("1970-01-01 " + stamps).cast(pa.timestamp("us")).cast(pa.int64())
        return pd.Series(pc.divide(times, 1e6).to_numpy(), stamps.index)
    return _each_once(stamps.str.replace(",", "."), _cut_seconds)


def _cut_seconds(stamps: pd.Series) -> pd.Series:
    parts = stamps.str.extract(r"(?:(\d\d?):)?(\d\d?):(\d\d(?:\.\d+)?)$").astype(float)
    return 3600 * parts[0].fillna(0) + 60 * parts[1] + parts[2]


def _read_match(rows: Rows, path: str, timed: bool) -> Reading:
    if (teams := len(set(rows.cells("teamid")) - {None})) > 2:
        raise BadFile(f"has {teams} teams in one match. It needs a column match_id that tells the matches apart.")
    played, top = events_of(rows), rows.only([0])
    first = {name: cell for name in _OF_THE_MATCH if (cell := top.cells(name)[0]) is not None}
    unfiltered = rows.cells("type").count("Starting XI") == 2
    match_id = qualified(first["matchid"]) if "matchid" in first else None
    if unfiltered or len({event.team.id for event in played if event.pass_}) == 2:
        recorded = [what for what, ending in _RECORDED_IN.items() if any(it.endswith(ending) for it in rows.columns)]
        reading = events.read_match(excerpt.with_starters(played), match_id, path, not unfiltered, recorded)
    else:
        reading = excerpt.read_shots(played, match_id, path, set(rows.columns) - (set() if timed else {"period"}))
    stated = {
        "competition": first.get("competition")
        or ("competitionid" in first and not labels.competition_from(path) and f"Competition {first['competitionid']}"),
        "season": cells.ids(pd.Series([first.get("season", "")]))[0]
        or ("seasonid" in first and not labels.season_from(path) and f"Season {first['seasonid']}"),
        "date": first.get("date"),
    }
    summary = reading.tables["matches"].to_pylist()[0] | {key: value for key, value in stated.items() if value}
    return Reading(FORMAT, reading.tables | {"matches": from_rows("matches", [summary])})
