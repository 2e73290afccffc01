"""StatsBomb's events as tables: from statsbombpy, StatsBombR, mplsoccer's Sbopen, or pandas.json_normalize.

Each row is made into the event that it came from, so that one reader serves JSON and tables alike.
"""

import ast
import functools
import hashlib
import json
import re
import string
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.assembly import labels
from fairshot.ingest.providers.statsbomb import events, excerpt
from fairshot.ingest.providers.statsbomb.schema import Event, qualified
from fairshot.ingest.reading import Reading, from_columns, joined
from fairshot.ingest.sheets import cells, delimited

FORMAT = "StatsBomb events, as a table"
_TELLTALES = {"shotstatsbombxg", "statsbombxg", "playpattern", "possessionteam", "shotfreezeframe", "shotkeypassid"}
# The key that holds an event type's details. Sbopen drops it from the headings of those that several types share.
_DETAILS = {
    "Pass": "pass",
    "Shot": "shot",
    "Carry": "carry",
    "Duel": "duel",
    "Dribble": "dribble",
    "Interception": "interception",
    "Clearance": "clearance",
    "Miscontrol": "miscontrol",
    "Ball Recovery": "ball_recovery",
    "Goal Keeper": "goalkeeper",
    "Foul Committed": "foul_committed",
    "Bad Behaviour": "bad_behaviour",
    "Substitution": "substitution",
    "Player Off": "player_off",
}
_CODES = ("type", "outcome", "body_part", "technique", "height", "card")
_FLAGS = (
    "cross",
    "cut_back",
    "through_ball",
    "first_time",
    "aerial_won",
    "deflected",
    "redirect",
    "recovery_failure",
    "permanent",
)
_PLAIN = {
    *("id", "index", "period", "timestamp", "minute", "second", "possession", "duration", "type", "subtype", "matchid"),
    *("team", "teamid", "possessionteam", "possessionteamid", "player", "playerid", "position", "playpattern"),
    *("location", "locationx", "locationy", "x", "y", "underpressure", "competition", "competitionid", "season"),
    *("seasonid", "matchdate", "date", "teammate", "tactics", "tacticsformation"),
}
_OF_DETAILS = re.compile(
    rf"({'|'.join(map(delimited.column_key, _DETAILS.values()))})?"
    rf"({'|'.join(map(delimited.column_key, _CODES + _FLAGS))}"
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
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e-?\d+)?")
_FORMATION = re.compile(r"(?:^|formation\W+)(\d[\d-]+)")
_NUMPY_TYPE = re.compile(r"np\.float\d+")

Row = dict[str, Any]


def read_flat(text: str, path: str) -> Reading | None:
    if (above := delimited.find_header(text, _names_frames)) is not None:
        return _read_frames(delimited.sheet_under(text, above, _name_for))
    if (above := delimited.find_header(text, _names_events)) is None:
        return None
    sheet = delimited.sheet_under(text, above, _name_for)
    delimited.require(sheet, ["team"] if "teamid" not in sheet else [], "a table of StatsBomb's events")
    if not {"shotoutcome", "outcome"} & set(sheet):
        raise BadFile(
            "looks like a table of StatsBomb's events, but has no column shot_outcome. Export all its columns."
        )
    sheet = _typed(sheet)
    return joined(FORMAT, [_read_match(rows, path) for rows in _by_match(sheet)])


def is_companion(text: str) -> bool:
    """Sbopen's other tables, of related events and of tactics."""
    return delimited.find_header(text, lambda keys: bool(keys & {"idrelated", "eventtacticsid"})) is not None


def _key(heading: str) -> str:
    return delimited.column_key(heading).removesuffix("name")


def _name_for(heading: str) -> str | None:
    key = _key(heading)
    return key if key in _PLAIN or _OF_DETAILS.fullmatch(key) else None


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


def _typed(sheet: pd.DataFrame) -> pd.DataFrame:
    """Numbers, flags and StatsBomb's own spelling of its words, with the columns that every event needs."""
    table = sheet.copy(deep=False)
    for name, column in sheet.items():
        if name in ("index", "period", "minute", "second", "possession") or (
            name.endswith("id") and name not in ("id", "shotkeypassid", "keypassid")
        ):
            table[name] = cells.whole_numbers(column).astype("Int64")
        elif re.fullmatch(r".*end(location)?[xyz]|duration|.*statsbombxg", name):
            table[name] = cells.decimals(column)
        elif name in ("x", "locationx", "y", "locationy"):
            table[name] = _on_pitch(column, 120 if name.endswith("x") else 80)
        elif name.endswith(("underpressure", *map(delimited.column_key, _FLAGS))):
            table[name] = cells.words(cells.ids(column), _YES_NO) == "yes"
        elif name.endswith(("position", "playpattern", *map(delimited.column_key, _CODES))):
            table[name] = column.map(
                {word: string.capwords(word).replace(" Xi", " XI") for word in column.dropna().unique()}
            )
        elif name in ("id", "shotkeypassid", "keypassid"):
            table[name] = column.str.lower()
    if "id" not in table:
        content = sheet.fillna("").apply("|".join, axis=1)
        table["id"] = (content + content.groupby(content).cumcount().astype("str")).map(
            lambda row: hashlib.sha256(row.encode()).hexdigest()[:16]
        )
    table = table.reindex(columns=table.columns.union(["matchid", "type", "minute", "second", "period"], sort=False))
    for who in ("team", "possessionteam", "player"):
        if who in table or f"{who}id" in table:
            table[f"{who}id"] = _ids_of(table, who)
    if "passrecipient" in table and "passrecipientid" not in table and "player" in table:
        people = table[["matchid", "teamid", "player", "playerid"]].dropna(subset="player").drop_duplicates()
        known = people.drop_duplicates(["matchid", "teamid", "player"], keep=False).rename(
            columns={"player": "passrecipient"}
        )
        table["passrecipientid"] = (
            table[["matchid", "teamid", "passrecipient"]].merge(known, how="left")["playerid"].array
        )
    if "type" in sheet:
        has_shot = sheet.filter(["shotoutcome", "shotstatsbombxg"]).notna().any(axis=1)
        cells.refuse(
            sheet["type"], has_shot & (table["type"].fillna("Shot") != "Shot"), "but the row holds a shot. Correct it."
        )
    cells.filled(sheet.get("team", sheet.get("teamid")))
    if "date" in sheet or "matchdate" in sheet:
        table["date"] = cells.days(sheet.get("matchdate", sheet.get("date")))
    return table.assign(
        type=table["type"].astype("str").fillna("Shot"), timed="period" in sheet, **_clock(table, sheet)
    )


def _ids_of(table: pd.DataFrame, who: str) -> pd.Series:
    """Where an export has names alone, a number made from the name stands in."""
    if f"{who}id" in table:
        return table[f"{who}id"]
    known = {}
    if who == "team" and {"possessionteam", "possessionteamid"} <= set(table):
        known = table["possessionteamid"].groupby(table["possessionteam"].str.casefold()).first().dropna().to_dict()
    names = table[who].str.casefold()
    made_up = {
        name: 2**48 + int(hashlib.sha256(name.encode()).hexdigest()[:12], 16) for name in names.dropna().unique()
    }
    return names.map(made_up | known).astype("Int64")


def _clock(table: pd.DataFrame, sheet: pd.DataFrame) -> dict[str, pd.Series]:
    """Excel cuts a timestamp to 01:01.4, or makes it a time of day. It is used only where the minute bears it out."""
    minute = table["minute"].astype(float)
    if "period" not in sheet and "minute" in sheet and "shottype" in sheet:
        late = (minute >= 120) & (table["shottype"] == "Penalty")
        cells.refuse(sheet["minute"], late, "at a penalty that may be in a shoot-out. Export the column period too.")
    period = cells.filled(table["period"]).astype(int) if "period" in sheet else 1 + (minute >= 45).astype(int)
    cells.refuse(
        period.astype("str").rename("period"), ~period.isin(list(tables.KICK_OFF_MINUTE)), "but it must be 1 to 5."
    )
    by_minute = (60 * (minute - period.map(tables.KICK_OFF_MINUTE)) + table["second"].astype(float).fillna(0)).clip(
        0, 10_000
    )
    stamp = sheet.get("timestamp", pd.Series(index=sheet.index, dtype="str"))
    parts = stamp.str.replace(",", ".").str.extract(r"(?:(\d\d?):)?(\d\d?):(\d\d(?:\.\d+)?)$").astype(float)
    stamped = 3600 * parts[0].fillna(0) + 60 * parts[1] + parts[2]
    seconds = stamped.mask((stamped - by_minute).abs() >= 61, by_minute).fillna(by_minute).fillna(0).clip(upper=10_000)
    return {"period": period, "seconds": seconds}


def _by_match(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Slices where each match's rows are together, since grouping would copy the whole table."""
    places = table.groupby("matchid", dropna=False).indices.values()
    if all(own[-1] - own[0] + 1 == len(own) for own in places):
        return (table.iloc[own[0] : own[-1] + 1] for own in places)
    return (rows for _, rows in table.groupby("matchid", dropna=False))


def _read_match(rows: pd.DataFrame, path: str) -> Reading:
    if (teams := rows["teamid"].nunique()) > 2:
        raise BadFile(f"has {teams} teams in one match. It needs a column match_id that tells the matches apart.")
    rows = rows.sort_values(["period", "index" if "index" in rows else "seconds"], kind="stable")
    unfiltered = (rows["type"] == "Starting XI").sum() == 2
    records = _records(rows)
    played, first = [_event(row, at) for at, row in enumerate(records)], records[0]
    match_id = qualified(first["matchid"]) if "matchid" in first else None
    if unfiltered or rows.loc[rows["type"] == "Pass", "teamid"].nunique() == 2:
        recorded = [what for what, ending in _RECORDED_IN.items() if rows.columns.str.endswith(ending).any()]
        reading = events.read_match(excerpt.with_starters(played), match_id, path, not unfiltered, recorded)
    else:
        reading = excerpt.read_shots(
            played, match_id, path, set(rows.columns) - ({"period"} if not first["timed"] else set())
        )
    stated = {
        "competition": first.get("competition")
        or ("competitionid" in first and not labels.competition_from(path) and f"Competition {first['competitionid']}"),
        "season": cells.ids(pd.Series([first.get("season", "")]))[0]
        or ("seasonid" in first and not labels.season_from(path) and f"Season {first['seasonid']}"),
        "date": first.get("date"),
    }
    summary = reading.tables["matches"].to_pylist()[0] | {key: value for key, value in stated.items() if value}
    return Reading(
        FORMAT, reading.tables | {"matches": from_columns("matches", {key: [value] for key, value in summary.items()})}
    )


def _records(rows: pd.DataFrame) -> list[Row]:
    """Each row's filled cells, and its `row` number. Most cells are empty, so it goes by the filled ones."""
    records: list[Row] = [{"row": number} for number in rows.index]
    for name, column in rows.items():
        filled = column.notna().to_numpy()
        for at, value in zip(np.flatnonzero(filled).tolist(), column.array[filled].to_numpy(dtype=object), strict=True):
            records[at][name] = value
    return records


def _event(row: Row, at: int) -> Event:
    minutes, seconds = divmod(round(row["seconds"], 3), 60)
    event: Row = {
        "index": at,
        "timestamp": f"{int(minutes // 60):02}:{int(minutes % 60):02}:{seconds:06.3f}",
        "team": _someone(row, "team"),
        "possession_team": _someone(row, "possessionteam"),
        "player": _someone(row, "player"),
        "location": _point(row, "location", "location", ""),
        "under_pressure": row.get("underpressure", False),
    }
    for key in ("id", "period", "minute", "possession", "duration"):
        if key in row:
            event[key] = row[key]
    for key, name in (("type", "type"), ("position", "position"), ("play_pattern", "playpattern")):
        if name in row:
            event[key] = {"name": row[name]}
    if formation := _FORMATION.search(row.get("tacticsformation") or row.get("tactics") or ""):
        event["tactics"] = {"lineup": [], "formation": formation[1]}
    try:
        if detail := _DETAILS.get(row["type"]):
            event[detail] = _details(row, detail.replace("_", ""))
        return msgspec.convert(event, Event, strict=False)
    except msgspec.ValidationError as error:
        raise BadFile(f"row {row['row']} does not fit a StatsBomb event: {error}.") from error


@functools.cache
def _fields_under(prefix: str) -> dict[str, str]:
    """Heading -> field of an event type's details. A field's heading with the prefix comes later, and wins."""
    names = {
        field: field.replace("_", "") for field in (*_CODES, *_FLAGS, "statsbomb_xg", "key_pass_id", "freeze_frame")
    }
    bare = {"subtype" if field == "type" else name: field for field, name in names.items()}
    return bare | {prefix + name: field for field, name in names.items()}


def _details(row: Row, prefix: str) -> Row:
    details = {field: row[heading] for heading, field in _fields_under(prefix).items() if heading in row}
    for field in _CODES:
        if word := details.pop(field, None):
            details[field] = {"name": word}
    details["end_location"] = _point(row, f"{prefix}endlocation", f"{prefix}endlocation", "end")
    if prefix == "substitution":
        details["replacement"] = _someone(row, "substitutionreplacement")
    if prefix == "pass":
        details["recipient"] = _someone(row, "passrecipient")
    frame = details.pop("freeze_frame", None)
    if prefix == "shot" and frame and not frame.lower().startswith(("list(", "structure(")):  # R's is in a second file
        details["freeze_frame"] = _freeze_frame(frame, row["row"])
    return details


def _someone(row: Row, who: str) -> Row | None:
    return {"id": row[f"{who}id"], "name": row.get(who, "")} if f"{who}id" in row else None


def _point(row: Row, whole: str, *prefixes: str) -> list[float] | None:
    """From a column for each axis, or from one that holds [103, 57] or c(103, 57)."""
    for prefix in prefixes:
        if f"{prefix}x" in row and f"{prefix}y" in row:
            return [row[prefix + axis] for axis in "xyz" if prefix + axis in row]
    if whole not in row:
        return None
    text = _NUMPY_TYPE.sub("", row[whole].lower())
    return [float(number) for number in _NUMBER.findall(text)] or None


def _freeze_frame(text: str, number: int) -> Any:
    """JSON, or Python's way of writing the same."""
    try:
        return json.loads(text) if text[:3] == '[{"' else ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise BadFile(f"row {number}: its freeze frame is cut short or damaged. Export the table again.") from error
