"""Is the xG model any good, are its probabilities right, and what did the last refit move?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.stats import scores
from fairshot.stats.scores import Scores

_SHOTS_PER_BIN = 50
ZONE_M = 3.0
_SHOTS_PER_ZONE = 5


@dataclass(frozen=True)
class Quality:
    """Every score is held out."""

    dataset: Dataset
    model: Scores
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
class Movement:
    """The latest model against the one before, on today's shots."""

    before: int
    after: int
    mean_shift: float
    largest_shift: float
    players: pd.DataFrame


@stored(version=1)
def model_quality(dataset: Dataset) -> Quality:
    return quality_of(dataset, xg.scored(dataset).shots)


def quality_of(dataset: Dataset, shots: pd.DataFrame) -> Quality:
    """`shots` may be some of the scored ones, with another model's `xg` and `base_rate`."""
    rated = shots[shots["provider_xg"].notna()]
    bins = int(np.clip(len(shots) // _SHOTS_PER_BIN, 1, scores.BINS))
    base_rate = scores.score(shots["goal"], shots["base_rate"])
    return Quality(
        dataset,
        model=scores.score(shots["goal"], shots["xg"]),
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


def movement(dataset: Dataset) -> Movement | None:
    pins = xg.pins(dataset)
    if len(pins) < 2:
        return None
    before, after = (xg.scored_by(dataset, pin).shots for pin in pins[-2:])
    shots = after.assign(before=before["xg"], change=after["xg"] - before["xg"])
    players = shots.groupby("player_id").agg(
        shots=("xg", "size"), before=("before", "sum"), after=("xg", "sum"), change=("change", "sum")
    )
    players = names.shooters(dataset, shots).join(players).sort_values("change", key=abs, ascending=False)
    shift = shots["change"].abs()
    return Movement(pins[-2].number, pins[-1].number, shift.mean(), shift.max(), players)
