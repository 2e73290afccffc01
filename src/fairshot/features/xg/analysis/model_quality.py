"""Is the xG model any good, are its probabilities right, and what did the last refit move?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import logit

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.xg.second_step.pockets import Kinds
from fairshot.stats import comparison, scores
from fairshot.stats.scores import Scores

_SHOTS_PER_BIN = 50
ZONE_M = 3.0
_SHOTS_PER_ZONE = 5


@dataclass(frozen=True)
class Quality:
    """Every score is held out."""

    dataset: Dataset
    model: Scores
    own: Scores  # without the provider's xG
    base_rate: Scores
    provider: Scores | None
    provider_shots: int
    model_on_provider_shots: Scores | None  # where the provider rates only some of the shots
    calibration: pd.DataFrame
    provider_calibration: pd.DataFrame | None
    calibration_p: float

    @property
    def scored(self) -> Scored:
        return xg.scored(self.dataset)


@dataclass(frozen=True)
class Gain:
    """The pinned model against one fitted today, both held out."""

    pinned: Scores
    refitted: Scores
    clear: bool  # whether the refitted one's log loss is lower by more than the luck of the matches
    mean_shift: float


@stored(version=2)
def model_quality(dataset: Dataset) -> Quality:
    return quality_of(dataset, xg.scored(dataset).shots)


def quality_of(dataset: Dataset, shots: pd.DataFrame) -> Quality:
    """`shots` may be some of the scored ones, with another model's `xg`, `own_xg` and `base_rate`."""
    rated = shots[shots["provider_xg"].notna()]
    bins = int(np.clip(len(shots) // _SHOTS_PER_BIN, 1, scores.BINS))
    base_rate = scores.score(shots["goal"], shots["base_rate"])
    return Quality(
        dataset,
        model=scores.score(shots["goal"], shots["xg"]),
        own=scores.score(shots["goal"], shots["own_xg"]),
        # One rate for all ranks nothing. Its small differences between folds would pass for a ranking.
        base_rate=replace(base_rate, auc=None if base_rate.auc is None else 0.5),
        provider=scores.score(rated["goal"], rated["provider_xg"]) if len(rated) else None,
        provider_shots=len(rated),
        model_on_provider_shots=scores.score(rated["goal"], rated["xg"]) if 0 < len(rated) < len(shots) else None,
        calibration=scores.calibration(shots["goal"], shots["xg"], bins),
        provider_calibration=scores.calibration(rated["goal"], rated["provider_xg"], bins) if len(rated) else None,
        calibration_p=scores.calibration_p_value(shots["goal"], shots["xg"]),
    )


def xg_by_zone(shots: pd.DataFrame) -> pd.DataFrame:
    """The mean xG in each square of the pitch, by its centre. Squares with few shots are left out, if others remain."""
    zones = shots.groupby(
        [(shots["x"].clip(upper=104.99) // ZONE_M + 0.5) * ZONE_M, ((shots["y"] - 34) / ZONE_M).round() * ZONE_M + 34]
    )["xg"].agg(xg="mean", shots="size")
    return (zones[zones["shots"] >= _SHOTS_PER_ZONE] if len(shots) > 1_000 else zones).reset_index()


def refit_gain(dataset: Dataset) -> Gain | None:
    """Only where a refit is urged, since it takes a fit to tell."""
    scored = xg.scored(dataset)
    return _refit_gain(dataset) if not scored.name and (scored.outdated or scored.outgrown) else None


@stored(version=1, job="Trying what a refit would gain")
def _refit_gain(dataset: Dataset) -> Gain:
    shots, (fitted, every, known) = xg.scored(dataset).shots, xg.fit(dataset)
    refitted = fitted.predict(every, known)["xg"].set_axis(every["shot_id"])
    chances = pd.DataFrame({"pinned": shots["xg"], "refitted": shots["shot_id"].map(refitted)})
    gaps = comparison.paired_differences(shots["goal"], chances, "pinned", shots["match_id"])
    return Gain(
        scores.score(shots["goal"], chances["pinned"]),
        scores.score(shots["goal"], chances["refitted"]),
        bool(gaps.set_index(["model", "measure"]).loc[("refitted", "log_loss"), "high"] < 0),
        float((chances["refitted"] - chances["pinned"]).abs().mean()),
    )


def players_moved(dataset: Dataset) -> pd.DataFrame:
    """Each player's xG by the model before the latest, and by the latest."""
    before, after = (xg.scored_by(dataset, pin).shots for pin in xg.pins(dataset)[-2:])
    shots = after.assign(before=before["xg"], change=after["xg"] - before["xg"])
    players = shots.groupby("player_id").agg(
        shots=("xg", "size"), before=("before", "sum"), after=("xg", "sum"), change=("change", "sum")
    )
    return names.shooters(dataset, shots).join(players).sort_values("change", key=abs, ascending=False)


@stored(version=1)
def pockets(dataset: Dataset) -> pd.DataFrame:
    """Those that the fit of all matches found: the `kind` of shot, and its `shots`, `goals`, xG `before` and `xg`."""
    scored = xg.scored(dataset)
    fitted, rows = xg.pinned_model(dataset, scored.pin), []
    for provider, shots in scored.shots.groupby(tables.provider_of(scored.shots["shot_id"])):
        if not (second := fitted.second.get(provider)):
            continue
        known, step = scored.features.loc[shots.index], second.steps[-1]
        if not (found := step.combined_pockets if step.weights else step.pockets):
            continue
        before = fitted.with_pockets_open().predict(shots, known)["xg"]
        kinds = Kinds.of(shots, known).with_bands(logit(before.to_numpy()))
        for pocket in {tuple(it.where.items()): it for it in found}.values():
            own = shots.assign(before=before)[kinds.holds(pocket)]
            sums = {"shots": len(own), "goals": own["goal"].sum(), "before": own["before"].sum(), "xg": own["xg"].sum()}
            rows.append({"kind": ", ".join(pocket.where.values()).replace("_", " ")} | sums)
    return pd.DataFrame(rows, columns=["kind", "shots", "goals", "before", "xg"])
