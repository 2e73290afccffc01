"""What a player metric is: per-match sums and an exposure."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.methods.validity.estimates import estimates
from fairshot.methods.values import totals
from fairshot.needs import Has
from fairshot.questions import Step

PLAYER_MATCH = ["player_id", "match_id"]

MINUTES, SHOTS = "minutes", "shots"


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    question: str  # what a reviewer is asked of two players; the one who is chosen should have more
    value: str  # a column of its family's sums
    exposure: str = MINUTES  # likewise, or the minutes played
    per: float = 90  # it is shown per this much exposure
    meaning: str = ""  # where its name does not say
    established: bool = False  # one of the indicators that a new metric has to improve on
    # Totals in goals with exact intervals, by player id, where it has something better than the usual estimate.
    exact: Callable[[Dataset], pd.DataFrame] | None = None
    resampled: bool = False  # its noise differs too much between players to be pooled
    actions: Step | None = None  # the player's that it counts. One of shots needs none
    tries: str = ""  # what its exposure counts, if that is a skill's attempts
    keepers: bool = False  # it is theirs alone; any other is of outfield players

    def rates(self, value: pd.Series, exposure: pd.Series, who: pd.Series) -> pd.DataFrame:
        """`value`, `low` and `high` in its own unit, from a row per match."""
        table = totals.rates(value, exposure, who) if self.resampled else estimates(value, exposure, who)
        return self.per * table.rename(columns={"rate": "value"})

    def unit(self, real_minutes: bool) -> str:
        """Of its rate. Where minutes are not known, matches stand in for them."""
        if self.exposure == MINUTES:
            return "per 90" if real_minutes else "per match"
        tries = "shots" if self.exposure == SHOTS else self.tries
        return f"per {self.per:g} {tries}" if tries and self.per > 1 else ""


@dataclass(frozen=True)
class Family:
    needs: Has
    sums: Callable[[Dataset], pd.DataFrame]  # by player and match; a missing row is all zeros, if its match is recorded
    metrics: tuple[Metric, ...]
    # Above 0, it is worked out only when it or a costlier one is asked for.
    cost: int = 0
    prepare: Callable[[Dataset], object] = lambda _: None  # its own jobs, or the word that the data is too little
    alone: bool = False  # asking for it brings in no other that has a cost, nor the reverse
