"""The KPIs. A new one that counts actions is one more entry in `KPIS`."""

from dataclasses import dataclass

import pandas as pd

from fairshot import tables
from fairshot.questions import Step


@dataclass(frozen=True)
class Kpi:
    key: str
    label: str
    defensive: bool  # its opportunities come while the other team has the ball
    meaning: str = ""
    actions: Step | None = None  # those that it counts, by type, result and tags; None if it comes from elsewhere
    whole: bool = True  # a count of events, not a sum of probabilities

    @property
    def needs(self) -> set[str]:
        """The action types that it counts."""
        return set(self.actions.types if self.actions else ())

    def counts(self, actions: pd.DataFrame) -> pd.Series:
        step, counted = self.actions or Step(), actions["type"].isin(self.needs)
        for tag in step.of("tags"):
            counted &= actions["tags"].str.contains(tag, regex=False)
        return counted & actions["result"].isin(step.of("result")) if step.result else counted


_NEARER = "a quarter of the way to goal, and at least 5 m"
KPIS = {
    kpi.key: kpi
    for kpi in (
        Kpi("blocks", "Blocks", True, "Of shots and of passes.", Step(type="block")),
        Kpi("tackles", "Tackles", True, "Won or lost.", Step(type="tackle")),
        Kpi(
            "interceptions",
            "Interceptions",
            True,
            "Whoever ends up with the ball.",
            Step(type="interception"),
        ),
        Kpi(
            "tackles_plus_interceptions",
            "Tackles + interceptions",
            True,
            "",
            Step(type=("tackle", "interception")),
        ),
        Kpi("pressures", "Pressures", True, "", Step(type="pressure")),
        Kpi("clearances", "Clearances", True, "", Step(type="clearance")),
        Kpi("recoveries", "Recoveries", True, "Loose balls won.", Step(type="recovery", result="success")),
        Kpi("fouls", "Fouls", True, "Committed.", Step(type="foul")),
        Kpi("xg_against", "xG against", True, "For a player: the team's, while they played.", whole=False),
        Kpi("passes", "Passes", False, "Attempted, with set pieces.", Step(type=tables.PASS_TYPES)),
        Kpi(
            "progressive_passes",
            "Progressive passes",
            False,
            f"Completed in open play, gaining {_NEARER}.",
            Step(type=("pass", "cross"), tags="progressive"),
        ),
        Kpi(
            "progressive_carries",
            "Progressive carries",
            False,
            f"Gaining {_NEARER}.",
            Step(type="dribble", tags="progressive"),
        ),
        Kpi(
            "box_entries",
            "Box entries",
            False,
            "Carries and completed open-play passes into the box.",
            Step(type=("pass", "cross", "dribble"), tags="box_entry"),
        ),
        Kpi("shots", "Shots", False, "With penalties.", Step(type=tables.SHOT_TYPES)),
        Kpi("xg", "xG", False, "With penalties.", whole=False),
    )
}
