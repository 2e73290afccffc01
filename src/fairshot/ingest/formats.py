"""Recognising a file by its content. A new format is one more entry in `_JSON_READERS` or `_SHEET_READERS`."""

import json
from collections.abc import Callable

from fairshot.errors import BadFile
from fairshot.ingest import labels, sheets, simulated, statsbomb, totals, understat
from fairshot.ingest.reading import Reading

SUPPORTED = (
    "Fairshot reads StatsBomb JSON (events, line-ups, matches), Understat CSV (shots, players), "
    "tables of totals with a Team or Player column, and zips of them."
)

# How such a file opens, and the keys that all appear near its top.
_JSON_READERS: dict[tuple[str, ...], Callable[[bytes | str, str], Reading]] = {
    ("[", "timestamp", "period", "type"): statsbomb.read_events,
    ("[", "match_id", "home_team_id"): statsbomb.read_matches,
    ("[", "lineup", "team_id"): statsbomb.read_lineups,
    ("{", simulated.MARKER): simulated.read,
    ("{", labels.MARKER): labels.read,
}
_NOT_NEEDED = {
    "fairshot_answers": "holds the reviews of a Fairshot export, which are not imported.",
    "event_uuid": "holds StatsBomb 360 frames, which are not needed: shots bring their own freeze frames.",
    "competition_gender": "is StatsBomb's list of competitions, which is not needed.",
}
_SHEET_READERS = (understat.read_shots, understat.read_players, totals.read_totals)
_HEAD_BYTES = 65_536


class NotNeeded(BadFile):
    """A file that comes with a provider's download, and has nothing for Fairshot."""


class UnknownFormat(BadFile):
    """A file in none of the formats. Inside an archive or a folder, that is a stray and no error."""


def read_file(content: bytes, path: str) -> Reading:
    """`path` is the name as uploaded, with the folders and archives around it."""
    encoding = json.detect_encoding(content)
    head = content[:_HEAD_BYTES].decode(encoding, errors="replace").lstrip()
    if not head:
        raise BadFile("is empty.")
    if head[0] in "[{":
        return _read_json(content if encoding == "utf-8" else content.decode(encoding, errors="replace"), head, path)
    text = sheets.decode(content)
    for reader in _SHEET_READERS:
        if reading := reader(text, path):
            return reading
    if path.casefold().endswith(".json"):
        raise BadFile("is named .json, but does not hold JSON. If its download failed, download it again.")
    raise UnknownFormat(f"is in no format that Fairshot knows. {SUPPORTED}")


def _read_json(content: bytes | str, head: str, path: str) -> Reading:
    for (opening, *keys), reader in _JSON_READERS.items():
        if head[0] == opening and all(f'"{key}"' in head for key in keys):
            return reader(content, path)
    for key, why in _NOT_NEEDED.items():
        if f'"{key}"' in head:
            raise NotNeeded(why)
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"is not valid JSON ({error}). Download it again.") from error
    if not parsed:
        raise BadFile("has no events in it.")
    raise UnknownFormat(f"is JSON, but in no format that Fairshot knows. {SUPPORTED}")
