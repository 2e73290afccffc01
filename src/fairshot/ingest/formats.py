"""Recognising a file by its content. A new format is one more entry in one of the `_READERS`."""

import json
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from fairshot.errors import BadFile
from fairshot.ingest.assembly import labels
from fairshot.ingest.exports import (
    football_data,
    impect,
    metrica,
    opta_json,
    shot_maps,
    shot_sheets,
    sportscode,
    whoscored,
    wyscout_platform,
)
from fairshot.ingest.files import encodings, workbooks
from fairshot.ingest.providers import game, game_tables, pairs, simulated, spadl, statsbomb, understat
from fairshot.ingest.providers.statsbomb import flat
from fairshot.ingest.providers.whoscored import read_match as read_whoscored
from fairshot.ingest.providers.wyscout.files import read_events as read_wyscout
from fairshot.ingest.reading import Reading, from_columns, joined
from fairshot.ingest.sheets import totals
from fairshot.ingest.sheets.own import grid, mapping
from fairshot.ingest.sheets.own.mapping import SheetMapping
from fairshot.ingest.sheets.own.reader import BEFORE_EXPORTS, NeedsMapping, is_mapped, read_fbref, read_own

SUPPORTED = (
    "Fairshot reads StatsBomb, Opta, Stats Perform, Wyscout, Sportec, Impect, Metrica, WhoScored, Understat, FotMob, "
    "Sofascore, Sportscode, football-data.co.uk and SPADL files, "
    "sheets of shots with an x and a y, tables of totals with a Team or Player column, and zips of them."
)

# How such a file opens, and the keys that all appear near its top.
_JSON_READERS: dict[tuple[str, ...], Callable[[bytes | str, str], Reading]] = {
    ("[", "timestamp", "period", "type"): statsbomb.read_events,
    ("[", "match_id", "home_team_id"): statsbomb.read_matches,
    ("[", "lineup", "team_id"): statsbomb.read_lineups,
    ("{", simulated.MARKER): simulated.read,
    ("{", labels.MARKER): labels.read,
    ("{", game.MARKER): lambda content, path: game_tables.as_reading("kloppy events", [game.from_file(content)], path),
}
_OF_IMPECT = (("gameTimeInSec", "actionType", "squadId"), ("squadHome", "startingPositions"))
_NOT_NEEDED = {
    "homeSquadId": "is Impect's list of matches, which is not needed: line-ups bring each match's date.",
    **dict.fromkeys(("fairshot_answers", "fairshot_work"), "is part of a Fairshot export. Upload the whole export."),
    "event_uuid": "holds StatsBomb 360 frames, which are not needed: shots bring their own freeze frames.",
    "competition_gender": "is StatsBomb's list of competitions, which is not needed.",
}
# Whole seasons come in these. They give None for a file that does not fit, which `_read_parsed` then looks into.
_TYPED_READERS = {"playerIdNameDictionary": read_whoscored, "matchPeriod": read_wyscout}
_SHEET_READERS = (flat.read_flat, spadl.read_spadl, understat.read_shots, understat.read_players)
# These give way to a mapping, since an analyst may have changed what a column holds.
_EXPORT_READERS = (whoscored.read_table, metrica.read, football_data.read, wyscout_platform.read, shot_sheets.read)
MAPPING, UNKNOWN = "Mapping", "in no format that Fairshot knows"
_ROWS_A_SHEET = 10**7  # more than any has, so that the rows of a workbook's sheets have different numbers
_HEAD_BYTES = 65_536


class NotNeeded(BadFile):
    """A file that comes with a provider's download, and has nothing for Fairshot."""


class UnknownFormat(BadFile):
    """A file in none of the formats. Inside an archive or a folder, that is a stray and no error."""

    layout: str | None = None  # if it is a table, which a mapping could describe


def read_file(content: bytes, path: str, mappings: Sequence[SheetMapping] = (), encoding: str | None = None) -> Reading:
    """`path` is the name as uploaded, with the folders and archives around it."""
    if workbooks.is_binary(content):
        return _read_sheets(workbooks.named_texts(content), path, mappings)
    unicode = json.detect_encoding(content)
    head = content[:_HEAD_BYTES].decode(unicode, errors="replace").lstrip()
    if not head:
        raise BadFile("is empty.")
    if head[0] in "[{" and not whoscored.PAGE_MARKER.search(head):
        return _read_json(content if unicode == "utf-8" else content.decode(unicode, errors="replace"), head, path)
    if provider := pairs.provider_of_xml(head):
        return _read_half(provider, content, path)
    if head[0] == "<" and sportscode.MARKER in head:
        return sportscode.read(content, path)
    if unicode.startswith("utf-8") and (tidy := flat.read_tidy(content, head, path)):
        return tidy
    decoded = encodings.decode(content, encoding)
    try:
        reading = whoscored.read_page(decoded.text, path) or _read_sheets({"": decoded.text}, path, mappings)
        return replace(reading, encoding=decoded.encoding, accented=decoded.encoding and decoded.accented)
    except UnknownFormat:
        if path.casefold().endswith(".json"):
            raise BadFile(
                "is named .json, but does not hold JSON. If its download failed, download it again."
            ) from None
        raise


def _read_sheets(texts: dict[str, str], path: str, mappings: Sequence[SheetMapping]) -> Reading:
    """A workbook's sheets of notes are passed over, but a sheet of data that cannot be read stops it."""
    readings, unread = [], list[BadFile]()
    for number, (name, text) in enumerate(texts.items()):
        try:
            readings.append(_numbered_from(number * _ROWS_A_SHEET, read_sheet(text, path, mappings)))
        except (UnknownFormat, NotNeeded) as error:
            unread.append(error)
        except BadFile as error:
            if len(texts) > 1:
                error.args = (f"on its sheet {name}, {'' if str(error).startswith('row ') else 'it '}{error}",)
            raise
    if not readings:
        raise next(iter(unread), BadFile("is a workbook without a visible sheet."))
    own = next((reading for reading in readings if reading.layout), readings[0])
    return replace(joined(readings[0].format, readings), layout=own.layout, dates=own.dates)


def _numbered_from(start: int, reading: Reading) -> Reading:
    renumbered = {
        name: table.set_column(table.column_names.index("row"), "row", pc.add(table["row"], start))
        for name, table in reading.tables.items()
        if "row" in table.column_names
    }
    return replace(reading, tables=reading.tables | renumbered)


def read_sheet(text: str, path: str, mappings: Sequence[SheetMapping]) -> Reading:
    if BEFORE_EXPORTS not in mappings:
        return _read_export(text, path, mappings) or _read_other_sheet(text, path, mappings)
    try:
        return _read_other_sheet(text, path, mappings)
    except BadFile:
        if reading := _read_export(text, path, mappings):
            return reading
        raise


def _read_export(text: str, path: str, mappings: Sequence[SheetMapping]) -> Reading | None:
    if text.lstrip().startswith("<") or understat.has_every_column(text) or is_mapped(text, path, mappings):
        return None
    text = unicodedata.normalize("NFC", text)
    return next(filter(None, (reader(text, path) for reader in _EXPORT_READERS)), None)


def _read_other_sheet(text: str, path: str, mappings: Sequence[SheetMapping]) -> Reading:
    markup = text.lstrip().startswith("<")
    if flat.is_companion(text):
        raise NotNeeded("is a table of related events or of tactics, which is not needed.")
    for reader in (read_fbref,) if markup else (*_SHEET_READERS, lambda text, path: read_own(text, path, mappings)):
        if reading := reader(text, path):
            return reading
    above = None if markup else grid.header_row(text)
    layout = None if above is None else mapping.layout_of(grid.headings(text, above))
    try:
        if reading := totals.read_totals(text, path):
            return reading
    except totals.RepeatedRows as error:  # as in a sheet of shots whose x and y go by other names
        raise NeedsMapping(str(error), layout) if layout else error from None
    unknown = UnknownFormat(f"is {UNKNOWN}. {SUPPORTED}")
    unknown.layout = layout
    raise unknown


def _read_half(provider: str, content: bytes, path: str) -> Reading:
    if reading := pairs.read_half(provider, content, path):
        return reading
    raise NotNeeded(f"holds neither events nor line-ups. Fairshot needs the {' and the '.join(pairs.FILES[provider])}.")


def _read_json(content: bytes | str, head: str, path: str) -> Reading:
    for (opening, *keys), reader in _JSON_READERS.items():
        if head[0] == opening and all(f'"{key}"' in head for key in keys):
            return reader(content, path)
    if any(all(f'"{key}"' in head for key in keys) for keys in _OF_IMPECT):
        return _read_half("impect", content if isinstance(content, bytes) else content.encode(), path)
    for key, why in _NOT_NEEDED.items():
        if f'"{key}"' in head:
            raise NotNeeded(why)
    for key, quick_reader in _TYPED_READERS.items():
        if f'"{key}"' in head and (reading := quick_reader(content, path)):
            return reading
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"is not valid JSON ({error}). Download it again.") from error
    if not parsed:
        raise BadFile("has no events in it.")
    if reading := _read_parsed(parsed, path):
        return reading
    raise UnknownFormat(f"is JSON, but {UNKNOWN}. {SUPPORTED}")


def _read_parsed(parsed: Any, path: str) -> Reading | None:
    """The formats whose telling keys can be anywhere in the file."""
    keys = parsed.keys() if isinstance(parsed, dict) else set()
    listed: Any = parsed.get("events") if isinstance(parsed, dict) else parsed
    first = listed[0].keys() if isinstance(listed, list) and listed and isinstance(listed[0], dict) else set()
    if "matchInfo" in keys:
        return _read_half("statsperform", json.dumps(parsed).encode(), path)
    if "matchCentreData" in keys or {"home", "away", "events"} <= keys:
        from fairshot.ingest.providers.whoscored import whoscored_game

        with game.understood_as("a WhoScored match"):
            return game_tables.as_reading("WhoScored match", [whoscored_game(parsed, path)], path)
    if "matchPeriod" in first or ("wyId" in first and first & {"teamsData", "shortName", "officialName"}):
        from fairshot.ingest.providers.wyscout import files

        with game.understood_as("a Wyscout file"):
            if "matchPeriod" not in first:
                return files.read_names(listed)
            return game_tables.as_reading("Wyscout events", files.wyscout_games(parsed), path)
    if "coordinates" in keys or mapping.MARKER in keys:
        described = parsed.get(mapping.MARKER, [parsed])
        as_json = [
            mapping.from_json(json.dumps(one)).to_json()
            for one in (described if isinstance(described, list) else [described])
        ]
        return Reading(MAPPING, {"mappings": from_columns("mappings", {"mapping": as_json})})
    if reading := spadl.read_json(parsed, path):
        return reading
    with game.understood_as("a provider's JSON"):
        if reading := opta_json.read(parsed, path) or impect.read_list(parsed):
            return reading
        if not (records := understat.records_in(parsed)):
            return shot_maps.read(parsed, path)
    text = workbooks.as_text([list(records[0]), *([record.get(key) for key in records[0]] for record in records)])
    return _read_export(text, path, ()) or understat.read_shots(text, path) or understat.read_players(text, path)
