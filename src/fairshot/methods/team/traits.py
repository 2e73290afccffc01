"""The kinds of chance that a team makes and concedes, summed for each of its matches."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot import pitch

MADE, CONCEDED = "made", "conceded"
MEASURES = ("xg", "shots")
SIX_YARD_HALF_WIDTH_M = pitch.GOAL_WIDTH_M / 2 + pitch.SIX_YARD_M
_SITUATIONS = {"set_piece": "free_kick"}
_MIRRORED = {"trailing": "leading", "level": "level", "leading": "trailing"}


@dataclass(frozen=True)
class Trait:
    family: str  # the column of the shots that holds its key
    key: str
    label: str
    phrase: str  # follows "chances"


TRAITS = {
    trait.key: trait
    for trait in (
        Trait("all", "all", "All chances", "overall"),
        Trait("zone", "six_yard", "Six-yard box", "in the six-yard box"),
        Trait("zone", "centre", "Centre of the box", "in the centre of the box"),
        Trait("zone", "left", "Attacker's left of the box", "on the attacker's left of the box"),
        Trait("zone", "right", "Attacker's right of the box", "on the attacker's right of the box"),
        Trait("zone", "outside", "Outside the box", "from outside the box"),
        Trait("play", "open_play", "Open play", "in open play"),
        Trait("play", "counter", "Counter-attacks", "on the counter"),
        Trait("play", "corner", "Corners", "from corners"),
        Trait("play", "free_kick", "Free kicks", "from free kicks"),
        Trait("play", "throw_in", "Throw-ins", "from throw-ins"),
        Trait("state", "leading", "When ahead", "when they are ahead"),
        Trait("state", "level", "When level", "when the score is level"),
        Trait("state", "trailing", "When behind", "when they are behind"),
    )
}


def zones(shots: pd.DataFrame) -> pd.Series:
    """The box's centre is as wide as the six-yard box."""
    across, depth = shots["y"] - pitch.CENTRE_Y, pitch.LENGTH_M - shots["x"]
    central = across.abs() <= SIX_YARD_HALF_WIDTH_M + 1e-9
    tests = [~pitch.in_box(shots["x"], shots["y"]), central & (depth <= pitch.SIX_YARD_M + 1e-9), central, across > 0]
    return pd.Series(np.select(tests, ["outside", "six_yard", "centre", "left"], "right"), shots.index, dtype="str")


def by_side(shots: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each shot with its traits, under the team that made it and again under the team that conceded it."""
    shots = shots.assign(all="all", zone=zones(shots), play=shots["situation"].replace(_SITUATIONS), shots=1.0)
    return {MADE: shots, CONCEDED: shots.assign(team_id=shots["opponent_id"], state=shots["state"].map(_MIRRORED))}


def by_match(sides: pd.DataFrame, shots: pd.DataFrame, minutes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Sums and their exposures, row for row with `sides`, in columns of side, trait and measure.

    An exposure is one match, or for a game state the `minutes` in it over 90. It is zero where the match does not
    record that family. A trait of which there is no shot at all is left out: the files do not tell it apart.
    """
    seen_by = by_side(shots)
    rows = pd.MultiIndex.from_frame(sides[["match_id", "team_id"]])
    recorded = seen_by[MADE][["all", "zone", "play", "state"]].notna().groupby(shots["match_id"]).any()
    recorded = recorded.reindex(sides["match_id"], fill_value=False).set_axis(sides.index)
    sums, exposures = {}, {}
    for side, seen in seen_by.items():
        for key, trait in TRAITS.items():
            if (own := seen[seen[trait.family] == key]).empty:
                continue
            totals = own.groupby(["match_id", "team_id"])[list(MEASURES)].sum().reindex(rows, fill_value=0.0)
            exposure = recorded[trait.family] * (minutes[key].fillna(0) / 90 if trait.family == "state" else 1.0)
            for measure in MEASURES:
                sums[side, key, measure], exposures[side, key, measure] = totals[measure].to_numpy(), exposure
    names = ["side", "trait", "measure"]
    return pd.DataFrame(sums, sides.index).rename_axis(columns=names), pd.DataFrame(exposures).rename_axis(
        columns=names
    )
