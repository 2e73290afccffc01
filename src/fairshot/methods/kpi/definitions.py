"""The KPIs. A new one that counts actions is one more entry in `KPIS`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from fairshot import pitch, tables

_ROUTE = ("x", "y", "end_x", "end_y")


@dataclass(frozen=True)
class Kpi:
    key: str
    label: str
    defensive: bool  # its opportunities come while the other team has the ball
    meaning: str = ""
    counts: Callable[[pd.DataFrame], pd.Series] | None = None  # which actions; None if it comes from elsewhere
    whole: bool = True  # a count of events, not a sum of probabilities

    @property
    def needs(self) -> set[str]:
        """The action types that it counts."""
        return set(self.counts.args[0]) if isinstance(self.counts, partial) else set()


def _of_type(types: tuple[str, ...], actions: pd.DataFrame) -> pd.Series:
    return actions["type"].isin(types)


def _completed(types: tuple[str, ...], actions: pd.DataFrame) -> pd.Series:
    return actions["type"].isin(types) & (actions["result"] == "success")


def _progressive(types: tuple[str, ...], actions: pd.DataFrame) -> pd.Series:
    return _completed(types, actions) & pitch.is_progressive(*(actions[column] for column in _ROUTE))


def _box_entries(types: tuple[str, ...], actions: pd.DataFrame) -> pd.Series:
    return _completed(types, actions) & pitch.enters_box(*(actions[column] for column in _ROUTE))


_NEARER = "a quarter of the way to goal, and at least 5 m"
KPIS = {
    kpi.key: kpi
    for kpi in (
        Kpi("blocks", "Blocks", True, "Of shots and of passes.", partial(_of_type, ("block",))),
        Kpi("tackles", "Tackles", True, "Won or lost.", partial(_of_type, ("tackle",))),
        Kpi(
            "interceptions",
            "Interceptions",
            True,
            "Whoever ends up with the ball.",
            partial(_of_type, ("interception",)),
        ),
        Kpi(
            "tackles_plus_interceptions",
            "Tackles + interceptions",
            True,
            "",
            partial(_of_type, ("tackle", "interception")),
        ),
        Kpi("pressures", "Pressures", True, "", partial(_of_type, ("pressure",))),
        Kpi("clearances", "Clearances", True, "", partial(_of_type, ("clearance",))),
        Kpi("recoveries", "Recoveries", True, "Loose balls won.", partial(_completed, ("recovery",))),
        Kpi("fouls", "Fouls", True, "Committed.", partial(_of_type, ("foul",))),
        Kpi("xg_against", "xG against", True, "For a player: the team's, while they played.", whole=False),
        Kpi("passes", "Passes", False, "Attempted, with set pieces.", partial(_of_type, tables.PASS_TYPES)),
        Kpi(
            "progressive_passes",
            "Progressive passes",
            False,
            f"Completed in open play, gaining {_NEARER}.",
            partial(_progressive, ("pass", "cross")),
        ),
        Kpi(
            "progressive_carries",
            "Progressive carries",
            False,
            f"Gaining {_NEARER}.",
            partial(_progressive, ("dribble",)),
        ),
        Kpi(
            "box_entries",
            "Box entries",
            False,
            "Carries and completed open-play passes into the box.",
            partial(_box_entries, ("pass", "cross", "dribble")),
        ),
        Kpi("shots", "Shots", False, "With penalties.", partial(_of_type, tables.SHOT_TYPES)),
        Kpi("xg", "xG", False, "With penalties.", whole=False),
    )
}
