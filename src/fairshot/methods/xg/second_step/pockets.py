"""Pockets: kinds of shot whose goals are far from their xG. They are searched for, and moved to where the goals are."""

import itertools
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from fairshot.methods.xg.features import LEVELS
from fairshot.methods.xg.interpret import ZONES, zone_of

Floats = NDArray[np.float64]
BAND = "band"
_BAND_EDGES = (0, 0.015, 0.03, 0.06, 0.12, 0.25, 0.4, 0.55, 0.7, 1)
# Of the shot alone. A pocket of shooters or of teams would absorb the skill that rGAX measures.
_LEVELS = {
    "zone": tuple(ZONES),
    **LEVELS,
    BAND: tuple(f"xG {low:g} to {high:g}" for low, high in itertools.pairwise(_BAND_EDGES)),
}
_PAIRED = [name for name in _LEVELS if name != "technique"]
# What a kind of shot is told by -> the odds against any one such kind being off, before its goals are seen.
_ODDS_AGAINST: dict[tuple[str, ...], int] = {(name,): 3 if name == "zone" else 20 for name in _LEVELS}
_ODDS_AGAINST |= dict.fromkeys(itertools.combinations(_PAIRED, 2), 200)
# How far a pocket is off, in log-odds: Student's t with two degrees of freedom, so mostly a little and sometimes a lot.
_SHIFTS = np.linspace(-3, 3, 241)
_LOG_PRIOR = special.log_softmax(-1.5 * np.log1p((_SHIFTS / 0.5) ** 2 / 2))
_MOST_POCKETS = 60


@dataclass(frozen=True)
class Pocket:
    where: dict[str, str]  # one or two of the shot's traits, such as its zone and its body part
    shift: float  # in log-odds


@dataclass(frozen=True)
class Kinds:
    """Each shot's level of each trait, by its number. 0 is not recorded."""

    codes: dict[str, NDArray[np.intp]]

    @classmethod
    def of(cls, shots: pd.DataFrame, features: pd.DataFrame) -> Self:
        traits = features[list(LEVELS)].assign(zone=zone_of(shots))
        return cls({name: pd.Index(_LEVELS[name]).get_indexer(column) + 1 for name, column in traits.items()})

    def among(self, rows: NDArray[np.bool_]) -> "Kinds":
        return Kinds({name: codes[rows] for name, codes in self.codes.items()})

    def with_bands(self, log_odds: Floats) -> "Kinds":
        return Kinds(self.codes | {BAND: np.digitize(special.expit(log_odds), _BAND_EDGES[:-1])})

    def holds(self, pocket: Pocket) -> NDArray[np.bool_]:
        each = [self.codes[name] == _LEVELS[name].index(level) + 1 for name, level in pocket.where.items()]
        return np.asarray(np.all(each, axis=0))


def closed(pockets: tuple[Pocket, ...], log_odds: Floats, kinds: Kinds) -> Floats:
    kinds = kinds.with_bands(log_odds)
    return np.asarray(log_odds + sum(pocket.shift * kinds.holds(pocket) for pocket in pockets))


def find(log_odds: Floats, goal: Floats, kinds: Kinds) -> tuple[Pocket, ...]:
    """The kind that is likeliest to be off is moved by its posterior mean shift, until none is likelier off than not.

    With O goals, E expected and variance V, a shift t has the log likelihood (O - E) t - V (exp(t) - 1 - t). That is
    a Poisson count's, which unlike a normal's holds for the handful of goals that are scored from the wings.
    """
    kinds, moved, pockets = kinds.with_bands(log_odds), log_odds.copy(), list[Pocket]()
    shapes = {by: [len(_LEVELS[name]) + 1 for name in by] for by in _ODDS_AGAINST}
    cells = {by: np.ravel_multi_index([kinds.codes[name] for name in by], shape) for by, shape in shapes.items()}
    filled = {by: np.flatnonzero(np.bincount(own)) for by, own in cells.items()}
    named = [(by, codes) for by in cells for codes in zip(*np.unravel_index(filled[by], shapes[by]), strict=True)]
    against = np.array([np.log(_ODDS_AGAINST[by]) if all(codes) else np.inf for by, codes in named])
    while named and len(pockets) < _MOST_POCKETS:
        chance = special.expit(moved)
        excess, variance = (
            np.concatenate([np.bincount(cells[by], values)[filled[by]] for by in cells])[:, None]
            for values in (goal - chance, chance * (1 - chance))
        )
        log_posterior = excess * _SHIFTS - variance * (np.expm1(_SHIFTS) - _SHIFTS) + _LOG_PRIOR
        log_odds_off = special.logsumexp(log_posterior, axis=1) - against
        if log_odds_off[worst := int(log_odds_off.argmax())] < 0:
            break
        where = {name: _LEVELS[name][code - 1] for name, code in zip(*named[worst], strict=True)}
        pockets.append(Pocket(where, float(special.softmax(log_posterior[worst]) @ _SHIFTS)))
        moved += pockets[-1].shift * kinds.holds(pockets[-1])
    return tuple(pockets)
