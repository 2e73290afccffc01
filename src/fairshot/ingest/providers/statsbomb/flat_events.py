"""A table's rows as the events that they came from. A column at a time, since most cells are empty or repeat."""

import ast
import functools
import json
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from fairshot.errors import BadFile
from fairshot.ingest.providers.statsbomb.schema import (
    BLANK,
    Carry,
    Code,
    Detail,
    Event,
    Location,
    Pass,
    Shot,
    Someone,
    Tactics,
)

# The key that holds an event type's details. Sbopen drops it from the headings of those that several types share.
DETAILS = {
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
CODES = ("type", "outcome", "body_part", "technique", "height", "card")
FLAGS = (
    *("cross", "cut_back", "through_ball", "first_time", "aerial_won", "deflected", "redirect"),
    *("recovery_failure", "permanent"),
)
_SHAPES: dict[str, Any] = {"pass": Pass, "shot": Shot, "carry": Carry}
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e-?\d+)?")
_NUMPY_TYPE = re.compile(r"np\.float\d+")
_FORMATION = re.compile(r"(?:^|formation\W+)(\d[\d-]+)")
_PLACES = msgspec.json.Decoder(list[Location | None])

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Rows:
    """Some rows of a table. An empty cell is None."""

    columns: dict[str, Callable[[Places], NDArray[Any]]]
    places: Places

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        columns = {str(name): _taker(column) for name, column in table.items()}
        return cls(columns | {"row": table.index.to_numpy().take}, np.arange(len(table)))

    def only(self, which: Any) -> Self:
        return replace(self, places=self.places[which])

    def cells(self, *names: str) -> list[Any]:
        """From the first of these columns that is filled."""
        cells: list[Any] | None = None
        for name in filter(self.columns.__contains__, names):
            more = self.columns[name](self.places).tolist()
            cells = more if cells is None else [b if a is None else a for a, b in zip(cells, more, strict=True)]
        return [None] * len(self.places) if cells is None else cells


def _taker(column: pd.Series) -> Callable[[Places], NDArray[Any]]:
    if column.dtype == "str":
        text = pa.chunked_array(column)  # in one piece, unless it is small or untidy
        text = text.chunk(0) if text.num_chunks == 1 else text.combine_chunks()
        return lambda places: np.asarray(text.take(places).to_numpy(zero_copy_only=False))
    if column.dtype in (float, bool):
        numbers = column.to_numpy()
        return lambda places: np.where(np.isnan(taken := numbers[places]), np.array(None), taken)
    coded = pd.Categorical(column)
    values, codes = np.array([*coded.categories.tolist(), None], object), coded.codes
    return lambda places: values[codes[places]]


def events_of(rows: Rows) -> list[Event]:
    """The rows are one match's, in order."""
    milliseconds = np.round(1000 * np.round(np.array(rows.cells("seconds")), 3)).astype(np.int32)
    stamps = pa.array(milliseconds, pa.time32("ms")).cast(pa.string()).to_numpy(zero_copy_only=False)
    kinds, teams = rows.cells("type"), _people(rows, "team")
    for name, cells in (("id", ids := rows.cells("id")), ("team", teams)):
        if not all(cells):
            raise _misfit(rows, cells.index(None), f"it has no {name}")
    periods, minutes, possessions, durations, pressed = map(
        rows.cells, ("period", "minute", "possession", "duration", "underpressure")
    )
    types, patterns, positions = (
        list(map(_code, words)) for words in (kinds, rows.cells("playpattern"), rows.cells("position"))
    )
    holders, players, places = (
        _people(rows, "possessionteam"),
        _people(rows, "player"),
        _points(rows, "location", "location", ""),
    )
    events = [
        Event(
            id=ids[at],
            index=at,
            period=periods[at],
            timestamp=stamp,
            minute=minutes[at],
            type=types[at],
            possession=possessions[at],
            possession_team=holders[at],
            play_pattern=patterns[at],
            team=teams[at],
            player=players[at],
            position=positions[at],
            location=places[at],
            duration=durations[at],
            under_pressure=pressed[at],
        )
        for at, stamp in enumerate(stamps.tolist())
    ]
    of_type = defaultdict(list)
    for at, kind in enumerate(kinds):
        of_type[kind].append(at)
    for kind in of_type.keys() & DETAILS:
        field = "pass_" if kind == "Pass" else DETAILS[kind]
        for at, details in zip(of_type[kind], _details(rows.only(of_type[kind]), DETAILS[kind]), strict=True):
            setattr(events[at], field, details)
    for at in (*of_type["Starting XI"], *of_type["Tactical Shift"]):
        if formation := _FORMATION.search(rows.only([at]).cells("tacticsformation", "tactics")[0] or ""):
            events[at].tactics = Tactics([], formation[1])
    return events


def _details(rows: Rows, key: str) -> list[Any]:
    """A field's heading may have the type in front of it, and then wins."""
    shape, prefix, columns = _SHAPES.get(key, Detail), key.replace("_", ""), []
    for field in shape.__struct_fields__:
        name = field.replace("_", "")
        if field == "end_location":
            columns.append(_points(rows, prefix + name, prefix + name, "end"))
        elif field in ("recipient", "replacement"):
            columns.append(_people(rows, prefix + name))
        else:
            cells = rows.cells(prefix + name, "subtype" if field == "type" else name)
            columns.append(list(map(_code if field in CODES else bool, cells)) if field in CODES + FLAGS else cells)
    details = list(map(shape, *columns))
    return [_checked(shot, rows, at) for at, shot in enumerate(details)] if shape is Shot else details


def _checked(shot: Any, rows: Rows, at: int) -> Shot:
    """With its freeze frame, which is JSON or Python's way of writing the same. R's is in a second file."""
    fields, frame = msgspec.structs.asdict(shot), shot.freeze_frame
    try:
        in_place = frame and not frame.lower().startswith(("list(", "structure("))
        fields["freeze_frame"] = _literal(frame) if in_place else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        row = rows.cells("row")[at]
        raise BadFile(f"row {row}: its freeze frame is cut short or damaged. Export the table again.") from error
    if not shot.outcome.name:
        raise _misfit(rows, at, "its shot has no outcome")
    try:
        return msgspec.convert(fields, Shot, strict=False)
    except msgspec.ValidationError as error:
        raise _misfit(rows, at, str(error)) from error


def _literal(text: str) -> Any:
    if text[:3] == '[{"':
        return json.loads(text)
    # Python's parser is thirty times as slow, and only a name with a quote in it needs that.
    plain = re.sub(r"': (True|False)\b", lambda flag: flag[0].lower(), text).replace("'", '"')
    try:
        return json.loads(plain) if "\\" not in text and '"' not in text else ast.literal_eval(text)
    except ValueError:
        return ast.literal_eval(text)


@functools.lru_cache(2**10)
def _code(word: str | None) -> Code:
    return Code(word) if word else BLANK


def _people(rows: Rows, who: str) -> list[Any]:
    pairs = list(zip(rows.cells(f"{who}id"), rows.cells(who), strict=True))
    people = {pair: None if pair[0] is None else Someone(pair[0], pair[1] or "") for pair in set(pairs)}
    return list(map(people.__getitem__, pairs))


def _points(rows: Rows, whole: str, *prefixes: str) -> list[Any]:
    """From a column for each axis, or from one that holds [103, 57] or c(103, 57)."""
    points: list[Any] = _written(rows, whole) if whole in rows.columns else [None] * len(rows.places)
    for prefix in reversed(prefixes):
        if f"{prefix}x" in rows.columns:
            axes = zip(*(rows.cells(prefix + axis) for axis in "xyz"), points, strict=True)
            points = [
                other if x is None or y is None else (x, y) if z is None else (x, y, z) for x, y, z, other in axes
            ]
    return points


def _written(rows: Rows, name: str) -> list[Any]:
    cells = rows.cells(name)
    try:
        listed = ",".join([cell or "null" for cell in cells]).replace("c(", "[").replace(")", "]")
        if len(points := _PLACES.decode(f"[{listed}]")) == len(cells):
            return points
    except msgspec.DecodeError:
        pass
    points = [tuple(map(float, _NUMBER.findall(_NUMPY_TYPE.sub("", (cell or "").lower())))) or None for cell in cells]
    for at, point in enumerate(points):
        if point and len(point) not in (2, 3):
            raise _misfit(rows, at, f"its {name} is not two or three numbers")
    return points


def _misfit(rows: Rows, at: int, why: str) -> BadFile:
    return BadFile(f"row {rows.cells('row')[at]} does not fit a StatsBomb event: {why}.")
