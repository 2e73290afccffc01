"""What a reader returns for one file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from fairshot import tables
from fairshot.tables import TEXT

SCHEMAS = {
    **tables.SCHEMAS,
    # `fingerprint` recognises a match by its content, where the file does not state the match's id.
    "matches": tables.SCHEMAS["matches"].append(pa.field("fingerprint", TEXT)),
    # `layout` is the same for tables with the same columns; `named_competition` is proposed by the file's name.
    "totals": pa.unify_schemas(
        [tables.SCHEMAS["totals"], tables.schema(layout=TEXT, named_competition=TEXT, named_by_file=tables.YES_NO)]
    ),
    # A list of matches, which describes those whose events arrive and adds none.
    "fixtures": tables.SCHEMAS["matches"],
    # What a player is usually called, which is preferred to the name in the events.
    "known_as": tables.schema(player_id=TEXT, name=TEXT),
    # The analyst's own competitions and seasons, coming back from an export.
    "labels": tables.schema(match_id=TEXT, competition=TEXT, season=TEXT),
}


@dataclass(frozen=True)
class Reading:
    """Some of the tables of `SCHEMAS`. They are Arrow tables: a data frame per match would cost more than parsing."""

    format: str
    tables: dict[str, pa.Table]


def from_columns(name: str, columns: Mapping[str, Any]) -> pa.Table:
    return tables.with_schema(columns, SCHEMAS[name])


def from_rows(name: str, rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist(list(rows), SCHEMAS[name])


def transposed(names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> dict[str, Any]:
    return dict(zip(names, zip(*rows, strict=True) if rows else [()] * len(names), strict=True))
