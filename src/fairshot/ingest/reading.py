"""What a reader returns for one file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from fairshot import tables
from fairshot.tables import NUMBER, TEXT

SCHEMAS = {
    **{name: columns for name, columns in tables.SCHEMAS.items() if name != "line_ups"},
    # What those are made from: each team's formation and positions, whenever they change.
    "shapes": tables.schema(
        match_id=TEXT, team_id=TEXT, stated_s=NUMBER, formation=TEXT, player_id=TEXT, position=TEXT
    ),
    # `fingerprint` recognises a match by its content, where the file does not state the match's id.
    # An own sheet's match is `unnamed` if the sheet gives neither a label nor a date for it.
    "matches": tables.SCHEMAS["matches"]
    .append(pa.field("fingerprint", TEXT))
    .append(pa.field("unnamed", tables.YES_NO)),
    # An own sheet's rows keep their number, which no mapping changes.
    **{name: tables.SCHEMAS[name].append(pa.field("row", tables.WHOLE)) for name in ("shots", "own_goals")},
    # `layout` is the same for tables with the same columns; `named_competition` is proposed by the file's name.
    "totals": pa.unify_schemas(
        [tables.SCHEMAS["totals"], tables.schema(layout=TEXT, named_competition=TEXT, named_by_file=tables.YES_NO)]
    ),
    # A list of matches, which describes those whose events arrive and adds none.
    "fixtures": tables.SCHEMAS["matches"],
    # What a player is usually called, which is preferred to the name in the events.
    "known_as": tables.schema(player_id=TEXT, name=TEXT),
    # What `wyscout_lists` joins: line-ups by the minute and players' roles, and from the events what times them.
    "team_sheets": tables.schema(
        match_id=TEXT,
        team_id=TEXT,
        player_id=TEXT,
        replaces_id=TEXT,
        on_minute=NUMBER,
        off_minute=NUMBER,
        red_minute=NUMBER,
    ),
    "roles": tables.schema(player_id=TEXT, position=TEXT),
    "periods": tables.schema(match_id=TEXT, period=tables.WHOLE, length_s=NUMBER),
    "sendings_off": tables.schema(match_id=TEXT, player_id=TEXT, elapsed_s=NUMBER),
    "doubtful_goals": tables.schema(match_id=TEXT, shot_id=TEXT, signs=tables.WHOLE, outcome=TEXT),
    # The analyst's own competitions and seasons, in an export that format 1 stored as one upload.
    "labels": tables.schema(match_id=TEXT, competition=TEXT, season=TEXT),
    # Impect's line-ups give a match's edition, and its list of iterations that edition's competition and season.
    "editions": tables.schema(match_id=TEXT, edition=TEXT, competition=TEXT, season=TEXT),
    # StatsBomb freeze frames in a file of their own.
    "loose_frames": tables.SCHEMAS["freeze_frames"],
    # Understat's passers by name, and who went by which name in which team. A player file has no match.
    "passers": tables.schema(shot_id=TEXT, name=TEXT),
    "squads": tables.schema(player_id=TEXT, name=TEXT, team_id=TEXT, match_id=TEXT),
    # One file of a pair, which waits for the other.
    "halves": tables.schema(provider=TEXT, has_events=tables.YES_NO, match=TEXT, teams=TEXT, day=TEXT),
    # Descriptions of own sheets, which came as files.
    "mappings": tables.schema(mapping=TEXT),
}


@dataclass(frozen=True)
class Reading:
    """Some of the tables of `SCHEMAS`. They are Arrow tables: a data frame per match would cost more than parsing."""

    format: str
    tables: dict[str, pa.Table]
    layout: str | None = None  # of an own sheet, under which its mapping is remembered
    dates: str | None = None  # day-first or month-first, if an own sheet's dates show it
    encoding: str | None = None  # unless the file is Unicode
    accented: str | None = None  # some of the words that depend on the encoding


def joined(format: str, readings: Sequence[Reading]) -> Reading:
    names = dict.fromkeys(name for reading in readings for name in reading.tables)
    return Reading(
        format, {name: pa.concat_tables(r.tables[name] for r in readings if name in r.tables) for name in names}
    )


def from_columns(name: str, columns: Mapping[str, Any]) -> pa.Table:
    return tables.with_schema(columns, SCHEMAS[name])


def from_rows(name: str, rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist(list(rows), SCHEMAS[name])


def transposed(names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> dict[str, Any]:
    return dict(zip(names, zip(*rows, strict=True) if rows else [()] * len(names), strict=True))
