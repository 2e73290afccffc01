"""Some whole matches' actions, to be counted by the same questions that find their clips."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.methods.sequences import coding, matching
from fairshot.methods.sequences.coding import Array
from fairshot.questions import Step

T = TypeVar("T")
NONE = -1  # the row of an action that there is not


class Play:
    """`coded` is as from `coding.coded`. `ids` and `match_ids` are by their numbers."""

    def __init__(self, coded: pd.DataFrame, ids: pd.Series, match_ids: pd.Series) -> None:
        self._columns = {name: coded[name].to_numpy() for name in coded.columns.drop("action_id")}
        self.action_ids, self.ids, self.match_ids = coded["action_id"].array, ids, match_ids
        self._kept: dict[object, object] = {}

    def __getitem__(self, name: str) -> Array:
        return self._columns[name]

    def once(self, work: Callable[["Play"], T]) -> T:
        if work not in self._kept:
            self._kept[work] = work(self)
        return cast(T, self._kept[work])

    def find(self, *steps: Step) -> Array:
        """The row of the first step of each sequence. Teams and players go by id."""

        def codes(_field: str, given: tuple[str, ...]) -> Array:
            return np.flatnonzero(self.ids.isin(given))

        return matching.sequences(self.__getitem__, steps, codes, np.ones(len(self.match_ids), bool))[:, 0]

    def is_a(self, column: str, *words: str) -> Array:
        return coding.is_one_of(self[column], column, words)

    def tagged(self, tag: str) -> Array:
        return np.asarray(self["tags"] & coding.TAG[tag] != 0)

    def latest(self, marked: Array, rows: Array, within: str = "stretch") -> Array:
        """For each row, the last marked one up to itself, `within` its `stretch` or its `possession`."""
        return self._beside(np.append(np.flatnonzero(marked), NONE), marked.cumsum()[rows] - 1, rows, within)

    def following(self, marked: Array, rows: Array, within: str = "stretch") -> Array:
        return self._beside(np.append(np.flatnonzero(marked), NONE), marked.cumsum()[rows], rows, within)

    def _beside(self, candidates: Array, at: Array, rows: Array, within: str) -> Array:
        return np.where(self[within][candidates[at]] == self[within][rows], candidates[at], NONE)

    def apart_s(self, rows: Array, others: Array) -> Array:
        """Missing where there is no other."""
        return np.where(others == NONE, np.nan, np.abs(self["period_s"][rows] - self["period_s"][others]))

    def who(self, column: str, rows: Array) -> Any:
        return coding.spelt(np.where(rows == NONE, coding.UNKNOWN, self[column][rows]), self.ids).array

    def table(self, rows: Array) -> pd.DataFrame:
        """These rows in words, with the `minute` as providers count it."""
        period = pd.Series(self["stretch"][rows] % 8)
        return pd.DataFrame(
            {
                "action_id": self.action_ids.take(rows),
                "match_id": self.match_ids.array.take(self["match"][rows]),
                "period": period,
                "minute": period.map(tables.KICK_OFF_MINUTE) + self["period_s"][rows].round(3) // 60,
                **{f"{name}_id": self.who(name, rows) for name in matching.WHO},
                **{name: coding.spelt(self[name][rows], words) for name, words in coding.WORDS.items()},
                **{name: self[name][rows] for name in coding.PLACES},
            }
        ).set_axis(rows)

    def found(self, *steps: Step) -> pd.DataFrame:
        return self.table(self.find(*steps))
