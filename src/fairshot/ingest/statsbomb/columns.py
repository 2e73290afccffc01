"""Ids and places a column at a time, which is several times faster than one by one."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fairshot import pitch
from fairshot.ingest.statsbomb.schema import Location, qualified
from fairshot.tables import TEXT, WHOLE

_PREFIX, _NOTHING = pa.scalar(qualified("")), pa.scalar("")


def all_qualified(ids: Sequence[str] | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(_PREFIX, pa.array(ids, TEXT), _NOTHING)


def few_qualified(ids: Sequence[Any]) -> pa.Array:
    """For the ids of teams and players, which repeat."""
    coded = pa.array(ids, WHOLE).dictionary_encode()
    return all_qualified(coded.dictionary.cast(TEXT)).take(coded.indices)


def in_metres(places: Sequence[Location | None]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    nan = math.nan
    x, y = (np.fromiter([place[axis] if place else nan for place in places], float, len(places)) for axis in (0, 1))
    return pitch.STATSBOMB.x_m(x), pitch.STATSBOMB.y_m(y)
