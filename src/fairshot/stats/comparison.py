"""Telling two models apart, and looking at one from more sides than a score."""

import gc

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from fairshot.stats import scores

Floats = NDArray[np.float64]

MEASURES = ("auc", "brier", "log_loss")
LEAST_GROUPS = 10
_DRAWS = 400
_CURVE_POINTS = 200


def paired_differences(outcome: pd.Series, chances: pd.DataFrame, baseline: str, group: pd.Series) -> pd.DataFrame:
    """Each column's score less the baseline's, with a 95% interval from resampling whole groups, the same for all.

    Rows: model and measure. It measures the luck of the scored rows, given the fitted models.
    """
    codes, distinct = pd.factorize(group, sort=True)
    counts = np.random.default_rng(0).multinomial(len(distinct), np.full(len(distinct), 1 / len(distinct)), _DRAWS)
    weights = np.vstack([np.ones(len(distinct)), counts])
    y = outcome.to_numpy(dtype=float)
    drawn = {name: _weighted_scores(y, column.to_numpy(), codes, weights) for name, column in chances.items()}
    rows = []
    for name, own in drawn.items():
        for measure, gap in zip(MEASURES, own - drawn[baseline], strict=True):
            usable = len(distinct) >= LEAST_GROUPS and np.isfinite(gap[1:]).any()
            rows.append(
                (name, measure, gap[0], *(np.nanquantile(gap[1:], [0.025, 0.975]) if usable else (np.nan, np.nan)))
            )
    return pd.DataFrame(rows, columns=["model", "measure", "value", "low", "high"])


def brier_parts(outcome: pd.Series, chance: pd.Series) -> dict[str, float]:
    """Brier = miscalibration - discrimination + uncertainty, exactly (Dimitriadis, Gneiting and Jordan's CORP)."""
    from scipy.optimize import isotonic_regression

    levels = outcome.astype(float).groupby(chance).agg(["mean", "size"])
    best = pd.Series(isotonic_regression(levels["mean"], weights=levels["size"]).x, levels.index)
    brier, least, flat = (
        float(((outcome - guess) ** 2).mean()) for guess in (chance, chance.map(best), outcome.mean())
    )
    return {"miscalibration": brier - least, "discrimination": flat - least, "uncertainty": flat, "brier": brier}


def at_threshold(outcome: pd.Series, chance: pd.Series, threshold: float) -> dict[str, float]:
    """Calling every row at or above the threshold a success. What has nothing to divide by is missing."""
    from sklearn.metrics import precision_recall_fscore_support

    called, real = chance >= threshold, outcome == 1
    precision, recall, f1, _ = precision_recall_fscore_support(real, called, average="binary", zero_division=np.nan)
    return {
        "called": called.sum(),
        "accuracy": (called == real).mean(),
        "precision": precision,
        "recall": recall,
        "f1": f1,
    }


def curves(outcome: pd.Series, chance: pd.Series) -> pd.DataFrame:
    """ROC and precision-recall points for falling thresholds, thinned out for drawing."""
    levels = outcome.groupby(chance).agg(["sum", "size"])[::-1].cumsum()
    points = pd.DataFrame(
        {
            "recall": levels["sum"] / outcome.sum(),
            "false_rate": (levels["size"] - levels["sum"]) / (len(outcome) - outcome.sum()),
            "precision": levels["sum"] / levels["size"],
        }
    )
    kept = np.unique((np.linspace(0, 1, _CURVE_POINTS) ** 2 * (len(points) - 1)).round().astype(int))
    return points.iloc[kept].rename_axis("threshold").reset_index()


def subgroup_misfit(
    outcome: pd.Series, chance: pd.Series, members: dict[tuple[str, str], NDArray[np.bool_]]
) -> pd.DataFrame:
    """Observed against expected in each subgroup. It is `off` if that holds at 5% over all of them (Holm).

    Two things are tested: the subgroup's total, and its diagram, which can be wrong in both directions at once.
    """
    rows = []
    for (dimension, label), own in members.items():
        y, p = outcome[own], chance[own]
        observed, expected, spread = float(y.sum()), float(p.sum()), float((p * (1 - p)).sum())
        # The count, scaled to have a Poisson's variance, has Poisson tails more nearly than normal ones.
        scale = expected / max(spread, 1e-9)
        tails = (
            special.gammainc(observed * scale, expected * scale) if observed else 1.0,
            special.gammaincc(observed * scale + 1, expected * scale),
        )
        diagram = scores.calibration_p_value(y, p) if expected >= 50 else 1.0
        low, high = (
            special.gammaincinv(observed * scale + extra, tail) / scale / expected
            for extra, tail in ((0, 0.025), (1, 0.975))
        )
        rows.append(
            (
                dimension,
                label,
                len(y),
                observed,
                expected,
                observed / expected,
                low if observed else 0.0,
                high,
                min(2 * min(2 * min(tails), diagram), 1),
            )
        )
    table = pd.DataFrame(
        rows, columns=["dimension", "label", "rows", "observed", "expected", "ratio", "low", "high", "p"]
    )
    adjusted = holm(table["p"])
    return table.assign(adjusted=adjusted, off=adjusted < 0.05)


def _weighted_scores(y: Floats, chance: Floats, codes: NDArray[np.int64], weights: Floats) -> Floats:
    """AUC, Brier score and log loss, for each row of weights on the groups."""
    bounded = np.clip(chance, 1e-6, 1 - 1e-6)
    losses = (y - chance) ** 2, -(y * np.log(bounded) + (1 - y) * np.log1p(-bounded))
    sizes = weights @ np.bincount(codes)
    level = np.unique(chance, return_inverse=True)[1]
    aucs = np.full(len(weights), np.nan)
    for draw, weight in enumerate(weights):
        wins, misses = (np.bincount(level, weight[codes] * side) for side in (y, 1 - y))
        if pairs := wins.sum() * misses.sum():
            aucs[draw] = wins @ (np.cumsum(misses) - misses / 2) / pairs
    return np.array([aucs, *(weights @ np.bincount(codes, loss) / sizes for loss in losses)])


def holm(p: pd.Series) -> pd.Series:
    from statsmodels.stats.multitest import multipletests

    gc.freeze()  # it runs the collector on every call, which takes a third of a second on the app's heap
    try:
        return pd.Series(multipletests(p, method="holm")[1] if len(p) else [], p.index, float)
    finally:
        gc.unfreeze()
