"""How good probabilities are: whether they rank, and whether they come true as often as they say."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

BINS = 10
_NEVER_CERTAIN = 1e-6


@dataclass(frozen=True)
class Scores:
    auc: float | None  # needs both outcomes
    brier: float
    log_loss: float
    ece: float


def score(outcome: ArrayLike, chance: ArrayLike) -> Scores:
    from sklearn import metrics

    y, p = np.asarray(outcome, dtype=float), np.asarray(chance, dtype=float)
    bins = calibration(y, p)
    return Scores(
        auc=auc(y, p),
        brier=float(metrics.brier_score_loss(y, p, pos_label=1)),
        log_loss=float(metrics.log_loss(y, np.clip(p, _NEVER_CERTAIN, 1 - _NEVER_CERTAIN), labels=[0, 1])),
        ece=float(np.average((bins["observed"] - bins["predicted"]).abs(), weights=bins["count"])),
    )


def auc(outcome: ArrayLike, chance: ArrayLike) -> float | None:
    from sklearn import metrics

    success = np.asarray(outcome) == 1
    return float(metrics.roc_auc_score(success, chance)) if 0 < success.sum() < len(success) else None


def calibration(outcome: ArrayLike, chance: ArrayLike, bins: int = BINS) -> pd.DataFrame:
    """Bins of equal count: the mean `predicted`, the `observed` rate and its exact 95% interval (Clopper-Pearson)."""
    y, p = np.asarray(outcome), np.asarray(chance, dtype=float)
    order = np.argsort(p)
    y, p = y[order], p[order]
    edges = np.quantile(p, np.linspace(0, 1, bins + 1)[1:-1])
    ends = np.unique([0, *np.searchsorted(p, edges, side="right"), len(p)])
    count, wins = np.diff(ends), np.add.reduceat(y, ends[:-1])
    losses = count - wins
    return pd.DataFrame(
        {
            "predicted": np.add.reduceat(p, ends[:-1]) / count,
            "least": p[ends[:-1]],
            "most": p[ends[1:] - 1],
            "count": count,
            "successes": wins,
            "observed": wins / count,
            "low": np.where(wins > 0, special.betaincinv(wins, losses + 1, 0.025), 0.0),
            "high": np.where(losses > 0, special.betaincinv(wins + 1, losses, 0.975), 1.0),
        }
    )


def calibration_p_value(outcome: ArrayLike, chance: ArrayLike) -> float:
    """The Hosmer-Lemeshow test for probabilities that were not fitted on these rows.

    Bins are made large enough to expect about five successes each, which its chi-square reference needs.
    """
    bins = calibration(outcome, chance, bins=int(np.clip(np.asarray(chance, dtype=float).sum() // 25, 1, BINS)))
    predicted = bins["predicted"].clip(_NEVER_CERTAIN, 1 - _NEVER_CERTAIN)
    misfit = (bins["count"] * (bins["observed"] - predicted) ** 2 / (predicted * (1 - predicted))).sum()
    return float(special.chdtrc(len(bins), misfit))
