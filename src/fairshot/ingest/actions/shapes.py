"""Each team's formation and positions, at the kick-off and after every change."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pyarrow as pa

from fairshot.ingest.reading import from_columns, transposed


class Stated(NamedTuple):
    """Ids are the provider's own."""

    at_s: float
    team: Any
    formation: str | None
    positions: Mapping[Any, str | None]  # of `tables.DETAILED_POSITIONS`, by player


class Substitution(NamedTuple):
    at_s: float
    team: Any
    off: Any
    on: Any
    position: str | None = None


def shape_table(match_id: str, provider: str, changes: Iterable[Stated | Substitution]) -> pa.Table:
    """Of changes at one moment, the last counts."""
    shapes = {(shape.team, shape.at_s): shape for shape in _shapes(changes)}
    rows = [
        (match_id, f"{provider}:{team}", at_s, shape.formation, f"{provider}:{player}", position)
        for (team, at_s), shape in shapes.items()
        for player, position in shape.positions.items()
    ]
    names = ("match_id", "team_id", "stated_s", "formation", "player_id", "position")
    return from_columns("shapes", transposed(names, rows))


def _shapes(changes: Iterable[Stated | Substitution]) -> Iterator[Stated]:
    """A substitute takes the place of the player who left, unless the provider gives them another."""
    now: dict[Any, Stated] = {}
    for change in sorted(changes, key=lambda change: (change.at_s, isinstance(change, Stated))):
        if isinstance(change, Stated):
            now[change.team] = change
        elif shape := now.get(change.team):
            positions = dict(shape.positions)
            place = change.position or positions.get(change.on) or positions.get(change.off)
            now[change.team] = shape._replace(at_s=change.at_s, positions={**positions, change.on: place})
        else:
            continue
        yield now[change.team]
