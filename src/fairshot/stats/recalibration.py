"""Correcting probabilities after the fit: Platt scaling, isotonic regression and multi-calibration.

Each must be fitted on predictions that were held out from the model that it corrects.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]
Method = Literal["platt", "isotonic", "multi"]
METHODS: dict[Method, str] = {"platt": "Platt scaling", "isotonic": "Isotonic", "multi": "Multi-calibration"}

_FAR = 40.0
_CUTS = special.logit(np.array([0.04, 0.1, 0.25])).tolist()
_LEVELS = ((-_FAR, _FAR), *zip([-_FAR, *_CUTS], [*_CUTS, _FAR], strict=True))
_LEAST_VARIANCE, _LEAST_Z, _MOST_PATCHES = 5.0, 3.0, 40


@dataclass(frozen=True)
class Subgroup:
    """The rows where a column has this level, or lies in this range."""

    column: str
    label: str
    level: str | None = None
    low: float = -1e300
    high: float = 1e300

    def holds(self, rows: pd.DataFrame) -> NDArray[np.bool_]:
        values = rows[self.column]
        return np.asarray(
            (values >= self.low) & (values < self.high) if self.level is None else values == self.level, dtype=bool
        )


@dataclass(frozen=True)
class Patch:
    subgroup: Subgroup
    log_odds: tuple[float, float]  # the part of the subgroup that it moves
    shift: float


@dataclass(frozen=True)
class Recalibration:
    before: tuple[float, ...] = (-_FAR, _FAR)  # with `after`, the corners of a rising line in log-odds
    after: tuple[float, ...] = (-_FAR, _FAR)
    patches: tuple[Patch, ...] = ()

    def apply(self, log_odds: Floats, rows: pd.DataFrame) -> Floats:
        moved = np.interp(log_odds, self.before, self.after)
        for patch in self.patches:
            moved = moved + patch.shift * (patch.subgroup.holds(rows) & _within(moved, patch.log_odds))
        return np.asarray(moved)


def fit_recalibration(
    method: Method, log_odds: Floats, outcome: Floats, rows: pd.DataFrame, subgroups: Sequence[Subgroup]
) -> Recalibration:
    if method == "multi":
        return _multi_calibration(log_odds, outcome, rows, subgroups)
    return _platt(log_odds, outcome) if method == "platt" else _isotonic(log_odds, outcome)


def _platt(log_odds: Floats, outcome: Floats) -> Recalibration:
    from sklearn.linear_model import LogisticRegression

    line = LogisticRegression(C=1e4).fit(log_odds[:, None], outcome)
    return Recalibration(after=tuple(line.decision_function([[-_FAR], [_FAR]]).tolist()))


def _isotonic(log_odds: Floats, outcome: Floats) -> Recalibration:
    """Each step gets half a success and half a failure, since a step at zero would call a goal impossible."""
    from sklearn.isotonic import IsotonicRegression

    step = IsotonicRegression().fit_transform(log_odds, outcome)
    steps = (
        pd.DataFrame({"at": log_odds, "outcome": outcome})
        .groupby(step)
        .agg(at=("at", "mean"), wins=("outcome", "sum"), rows=("at", "size"))
    )
    rates = ((steps["wins"] + 0.5) / (steps["rows"] + 1))[::-1].cummin()[::-1]
    return Recalibration(tuple(steps["at"].tolist()), tuple(special.logit(rates).tolist()))


def _multi_calibration(
    log_odds: Floats, outcome: Floats, rows: pd.DataFrame, subgroups: Sequence[Subgroup]
) -> Recalibration:
    """After Hébert-Johnson et al.: move the cell that is furthest off, until none is off by more than chance.

    A cell is a subgroup, whole or within one band of probability.
    """
    members = {subgroup: np.flatnonzero(subgroup.holds(rows)) for subgroup in subgroups}
    patches: list[Patch] = []
    moved = np.array(log_odds)
    while len(patches) < _MOST_PATCHES:
        chance = special.expit(moved)
        cells = [
            (subgroup, band, own[_within(moved[own], band)]) for subgroup, own in members.items() for band in _LEVELS
        ]
        spreads = [float((chance[own] * (1 - chance[own])).sum()) for _, _, own in cells]
        misfits = [
            abs((outcome - chance)[own].sum()) / max(spread, _LEAST_VARIANCE) ** 0.5
            for (_, _, own), spread in zip(cells, spreads, strict=True)
        ]
        if max(misfits, default=0) < _LEAST_Z:
            break
        subgroup, band, own = cells[int(np.argmax(misfits))]
        patches.append(Patch(subgroup, band, offset(moved[own], outcome[own])))
        moved[own] += patches[-1].shift
    return Recalibration(patches=tuple(patches))


def offset(log_odds: Floats, outcome: Floats) -> float:
    """The shift in log-odds after which these rows expect as many successes as they had."""
    from scipy.optimize import brentq

    wins = np.clip(outcome.sum(), 0.5, len(outcome) - 0.5)
    return float(brentq(lambda shift: special.expit(log_odds + shift).sum() - wins, -2 * _FAR, 2 * _FAR))


def near_prior(design: Floats, outcome: Floats, offset: Floats | float, mean: Floats, covariance: Floats) -> Floats:
    """The posterior mode of a small logistic regression with a normal prior. Without rows it is the prior's mean."""
    effects, precision = mean.astype(float), np.linalg.inv(covariance)
    for _ in range(100):
        chance = special.expit(offset + design @ effects)
        curvature = (design.T * chance * (1 - chance)) @ design + precision
        step = np.linalg.solve(curvature, design.T @ (outcome - chance) - precision @ (effects - mean))
        effects += step / max(2 * np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-10:
            break
    return effects


def level(log_odds: Floats, outcome: Floats, prior_sd: float) -> float:
    """As `offset`, with a normal prior, so that a few rows barely move it."""
    return float(near_prior(np.ones((len(outcome), 1)), outcome, log_odds, np.zeros(1), np.eye(1) * prior_sd**2)[0])


def _within(log_odds: Floats, band: tuple[float, float]) -> NDArray[np.bool_]:
    return (log_odds >= band[0]) & (log_odds < band[1])
