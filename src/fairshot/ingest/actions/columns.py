"""A match's actions as columns of numbers, and the ways to look back and ahead along them."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fairshot import tables

Codes = NDArray[np.intp]
Numbers = NDArray[np.float64]
Mask = NDArray[np.bool_]
NONE = -1  # the code of a missing word or id, and the row of an action that there is not


def _codes(words: Sequence[str]) -> dict[str | None, int]:
    return {None: NONE} | {word: code for code, word in enumerate(words)}


TYPE, RESULT, BODY_PART, PHASE = map(_codes, (tables.ACTION_TYPES, tables.RESULTS, tables.BODY_PARTS, tables.PHASES))
TAG = {tag: 1 << place for place, tag in enumerate(tables.TAGS)}


def coded(words: Iterable[Any], codes: dict[Any, int]) -> Codes:
    return np.fromiter(map(codes.__getitem__, words), np.intp)


class Ids(dict[Any, int]):
    """A code for each team or player, given as it is first asked for."""

    def __init__(self) -> None:
        super().__init__({None: NONE})

    def __missing__(self, own_id: Any) -> int:
        return self.setdefault(own_id, len(self) - 1)


@dataclass
class Actions:
    """In order, and seen from the acting team. Words are codes, and `tags` has a bit for each."""

    source: Codes  # the row of the reader's own event
    id: NDArray[np.object_]
    period: Codes
    time_s: Numbers  # on any clock that runs evenly through a period
    team: Codes
    player: Codes
    recipient: Codes
    type: Codes
    result: Codes
    body_part: Codes
    tags: Codes
    x: Numbers
    y: Numbers
    end_x: Numbers
    end_y: Numbers

    def __len__(self) -> int:
        return len(self.type)

    def __getitem__(self, rows: Codes | Mask) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def in_time_order(self) -> Self:
        rows = np.lexsort((self.time_s, self.period))
        return self[rows] if (rows[1:] < rows[:-1]).any() else self

    def of_type(self, *types: str) -> Mask:
        return _among(types).take(self.type)

    def tagged(self, tag: str) -> Mask:
        return np.asarray(self.tags & TAG[tag] != 0)

    @property
    def plays(self) -> Mask:
        return self.of_type(*tables.PLAY_TYPES)

    @property
    def succeeded(self) -> Mask:
        return np.asarray(self.result == RESULT["success"])

    @property
    def headed(self) -> Mask:
        return np.asarray(self.body_part == BODY_PART["head"])

    def near(self, others: Codes, within_s: float | None = None) -> Mask:
        """Whether each action has such another, in its period and this close in time."""
        found = (others != NONE) & (self.period.take(others) == self.period)
        return np.asarray(
            found if within_s is None else found & (abs(self.time_s - self.time_s.take(others)) <= within_s)
        )

    def by_side(self, first_teams: Codes, other_teams: Codes) -> Codes:
        """For each action, the entry that is meant for its team."""
        return np.where(self.team == self.team[:1], first_teams, other_teams)

    def own_previous(self, marked: Mask) -> Codes:
        first = self.team == self.team[:1]
        return self.by_side(previous(marked & first), previous(marked & ~first))


@functools.cache
def _among(types: tuple[str, ...]) -> Mask:
    return np.isin(tables.ACTION_TYPES, types)


def latest(marked: Mask) -> Codes:
    """For each row, the last marked one up to and including itself."""
    return np.maximum.accumulate(np.arange(1, len(marked) + 1) * marked) - 1


def previous(marked: Mask) -> Codes:
    """For each row, the last marked one before it."""
    return np.concatenate(([NONE], latest(marked)))[:-1]


def following(marked: Mask) -> Codes:
    """For each row, the first marked one after it."""
    backwards = previous(marked[::-1])[::-1]
    return np.where(backwards == NONE, NONE, len(marked) - 1 - backwards)
