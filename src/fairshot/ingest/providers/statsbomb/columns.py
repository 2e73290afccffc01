"""Ids and places a column at a time, which is several times faster than one by one."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fairshot import pitch
from fairshot.ingest.providers.places import MARGIN, off_the_pitch
from fairshot.ingest.providers.statsbomb.schema import Location, qualified
from fairshot.tables import TEXT, WHOLE

_PREFIX, _NOTHING = pa.scalar(qualified("")), pa.scalar("")


def all_qualified(ids: Sequence[str] | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(_PREFIX, pa.array(ids, TEXT), _NOTHING)


def few_qualified(ids: Sequence[Any]) -> pa.Array:
    """For the ids of teams and players, which repeat."""
    coded = pa.array(ids, WHOLE).dictionary_encode()
    return all_qualified(coded.dictionary.cast(TEXT)).take(coded.indices)


def in_metres(
    places: Sequence[Location | None], ids: Sequence[str] | NDArray[np.object_]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """`ids` are those of the places' events."""
    nan, drawing = math.nan, pitch.STATSBOMB
    x, y = (np.fromiter([place[axis] if place else nan for place in places], float, len(places)) for axis in (0, 1))
    beyond = np.maximum(np.maximum(-x, x - drawing.length), np.maximum(-y, y - drawing.width))
    for at in np.flatnonzero(beyond > MARGIN * drawing.length).tolist():
        raise off_the_pitch(ids[at], x[at], y[at], drawing)
    return drawing.x_m(x), drawing.y_m(y)
