"""Is xG right for every kind of shot and shooter, and does recalibrating help?"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.model_lab.analysis import lab
from fairshot.features.xg.analysis import xg
from fairshot.methods.xg import lab as experiments
from fairshot.methods.xg.interpret import ZONES, zone_of
from fairshot.methods.xg.lab import Bench
from fairshot.methods.xg.model import OWN
from fairshot.methods.xg.recipe import SHOT_SUBGROUPS
from fairshot.stats import comparison, recalibration
from fairshot.stats.recalibration import METHODS, Subgroup

DIMENSIONS = {
    "body_part": "Body part",
    "distance_m": "Distance",
    "zone": "Zone",
    "situation": "Situation",
    "position": "Position",
    "competition": "Competition",
    "volume": "Shooter's volume",
}
BEFORE = "before"
_LEAST_EXPECTED = 3


@dataclass(frozen=True)
class Subgroups:
    dataset: Dataset
    bench: Bench
    described: pd.DataFrame  # the shots, with a column for each dimension
    subgroups: list[Subgroup]  # those that are large enough to look at

    def misfit(self, chance: pd.Series) -> pd.DataFrame:
        members = {(it.column, it.label): it.holds(self.described) for it in self.subgroups}
        return comparison.subgroup_misfit(self.bench.shots["goal"], chance, members)


@dataclass(frozen=True)
class Recalibrated:
    subgroups: Subgroups
    chances: pd.DataFrame  # `before`, and after each method
    summary: pd.DataFrame  # each one's scores, its log loss less that before, and how many subgroups are `off`


@dataclass(frozen=True)
class FinisherBias:
    """Those who shoot most are most of the shots, so xG is their average and not the average player's."""

    dataset: Dataset
    bands: pd.DataFrame  # as from `subgroup_misfit`, with each band's share of `players` and of `shots`
    shift: tuple[float, float, float]  # log-odds from xG to that of the players who shoot least, with its 95% interval
    top: pd.Series  # the band that shoots most: its `gax`, and the same `against_rest`


@stored()
def subgroups(dataset: Dataset) -> Subgroups:
    bench = lab.bench(dataset)
    shots = bench.shots
    position = leaderboard.positions(dataset, shots)["position"].reindex(shots["player_id"]).set_axis(shots.index)
    volume = shots.groupby(["player_id", "competition", "season"])["shot_id"].transform("size")
    described = bench.features.assign(
        zone=zone_of(shots), position=position, competition=shots["competition"], volume=volume
    )
    competitions = sorted(set(shots["competition"]))
    every = [
        *SHOT_SUBGROUPS,
        *(Subgroup("zone", name, name) for name in ZONES),
        *(Subgroup("position", line, line) for line in tables.POSITIONS),
        *(Subgroup("competition", name, name) for name in competitions),
        *_volume_bands(volume),
    ]
    large = [it for it in every if shots["xg"][it.holds(described)].sum() >= _LEAST_EXPECTED]
    if not large:
        raise NeedsData(
            f"No kind of shot is worth {_LEAST_EXPECTED} xG yet, which is too little to check. Add matches."
        )
    return Subgroups(dataset, bench, described, large)


def recalibrated(dataset: Dataset) -> Recalibrated:
    groups = subgroups(dataset)
    experiments.checked_rounds(groups.bench)
    chances, summary = _recalibrate(dataset)
    return Recalibrated(groups, chances.set_axis(groups.bench.shots.index), summary)


def finisher_bias(groups: Subgroups) -> FinisherBias:
    shots = groups.bench.shots
    members = {it.label: it.holds(groups.described) for it in groups.subgroups if it.column == "volume"}
    if len(members) < 2:
        raise NeedsData(
            "This needs players who shoot much and players who shoot little. Add matches with named shooters."
        )
    bands = groups.misfit(shots["xg"]).query("dimension == 'volume'")
    players = np.array(
        [len(shots[own].drop_duplicates(["player_id", "competition", "season"])) for own in members.values()]
    )
    few, many = (shots[list(members.values())[end]] for end in (0, -1))
    shift = recalibration.offset(logit(few["xg"]).to_numpy(), few["goal"].to_numpy(dtype=float))
    half_width = 1.96 / (few["xg"] * (1 - few["xg"])).sum() ** 0.5
    goals = many["goal"].sum()
    top = pd.Series({"gax": goals - many["xg"].sum(), "against_rest": goals - expit(logit(many["xg"]) + shift).sum()})
    bands = bands.assign(players=players / players.sum(), shots=bands["rows"] / bands["rows"].sum())
    return FinisherBias(groups.dataset, bands, (shift, shift - half_width, shift + half_width), top)


def _volume_bands(volume: pd.Series) -> list[Subgroup]:
    """Thirds of the shots, by how many the shooter took that season."""
    if not volume.count():
        return []
    edges = sorted({1, *(int(cut) + 1 for cut in volume.quantile([1 / 3, 2 / 3])), int(volume.max()) + 1})
    return [Subgroup("volume", f"{low} to {high - 1} shots a season", None, low, high) for low, high in pairwise(edges)]


@stored(version=2, job="Recalibrating inside the folds")
def _recalibrate(dataset: Dataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    groups, model = subgroups(dataset), xg.pinned_model(dataset, xg.scored(dataset).pin)
    shots = groups.bench.shots
    recipe = replace(model.recipe, situations=()) if (shots["source"] == OWN).all() and not model.origin else None
    # A kept model is recalibrated in place of the second step, so that is what is tried.
    shots = shots.assign(xg=replace(model, second={}).predict(shots, groups.bench.features)["xg"])
    bench = replace(groups.bench, shots=shots)
    after = experiments.recalibrated(bench, recipe, groups.described, groups.subgroups, dataset.progress)
    chances = after.loc[shots.index].assign(**{BEFORE: shots["xg"]})[[BEFORE, *METHODS]]
    summary = experiments.against(groups.bench, chances, BEFORE).assign(
        off=[int(groups.misfit(own)["off"].sum()) for _, own in chances.items()]
    )
    return chances, summary.reset_index(names="method")
