"""One provider's second step, which like the first never scores a match with anything fitted on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot import tables
from fairshot.methods.xg.cross_fit import folds_by_mark, known_folds
from fairshot.methods.xg.second_step import combination, pockets
from fairshot.methods.xg.second_step.combination import Weights
from fairshot.methods.xg.second_step.pockets import Kinds, Pocket
from fairshot.stats import folds, recalibration

Floats = NDArray[np.float64]
# What became of a provider's xG: it is combined with ours, is best by itself, or is left out for a reason.
COMBINED, ALONE, NO_BETTER, UNTRIED, POST_SHOT = "combined", "alone", "no better", "untried", "post-shot"
_LEVEL_PRIOR_SD = 0.2
_LEAST_SHOOTERS = 4  # counted by their shares. The level of fewer would be their finishing
_GOALS_TO_JUDGE = 30


@dataclass(frozen=True)
class Step:
    level: float = 0.0
    pockets: tuple[Pocket, ...] = ()
    weights: Weights | None = None
    combined_pockets: tuple[Pocket, ...] = ()

    def log_odds(self, first: Floats, provider_xg: Floats, kinds: Kinds) -> Floats:
        """Two columns: ours alone, and the combined, which is missing where the provider's is."""
        own, combined = pockets.closed(self.pockets, first + self.level, kinds), np.full(len(first), np.nan)
        if self.weights:
            combined = pockets.closed(self.combined_pockets, self.weights.log_odds(first, provider_xg), kinds)
        return np.column_stack([own, combined])


@dataclass(frozen=True)
class SecondStep:
    steps: tuple[Step, ...]  # without each fold, and then of them all
    seen: dict[str, int]  # as a `CrossFit`'s
    provider: str = ""  # what became of the provider's xG, if there was any

    def log_odds(self, first: pd.Series, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """`own` and `combined`, from the `first` step's log-odds."""
        fold, kinds = known_folds(self.seen, shots).to_numpy(), Kinds.of(shots, features)
        provider_xg, both = shots["provider_xg"].to_numpy(dtype=float), np.empty((len(shots), 2))
        for number in np.unique(fold):
            rows = fold == number
            both[rows] = self.steps[number].log_odds(first.to_numpy()[rows], provider_xg[rows], kinds.among(rows))
        return pd.DataFrame(both, shots.index, ["own", "combined"])


def fit(
    shots: pd.DataFrame,
    features: pd.DataFrame,
    first: pd.Series,
    in_sample: Sequence[Floats] | None = None,
    nested: Callable[[], Sequence[Floats]] | None = None,
) -> SecondStep:
    """From the `first` step's held-out log-odds. Those of a borrowed model are brought to the level of these goals.

    A model of these very shots has its pockets closed. For each fold and then for all, it gives its log-odds
    `in_sample`, in which pockets are what it failed to learn, and `nested` ones that are held out within the other
    folds, which the weights need.
    """
    fold, kinds = folds.folds(shots["match_id"]).to_numpy(), Kinds.of(shots, features)
    goal, provider_xg = (shots[name].to_numpy(dtype=float) for name in ("goal", "provider_xg"))
    provider, rated = tables.main_provider(shots), ~np.isnan(provider_xg)
    # A simulation's is the truth, which no analyst has.
    offered = rated.any() and provider != tables.SIMULATED
    combining = offered and not combination.knows_the_outcome(shots)
    held_out = nested() if nested and combining else [first.to_numpy()] * (folds.FOLDS + 1)
    varied = ((shots["player_id"].value_counts() / len(shots)) ** 2).sum() <= 1 / _LEAST_SHOOTERS

    def own_step(number: int) -> Step:
        rows = (fold != number) & varied
        if in_sample:
            return Step(pockets=pockets.find(in_sample[number][rows], goal[rows], kinds.among(rows)))
        return Step(level=recalibration.level(held_out[number][rows], goal[rows], _LEVEL_PRIOR_SD))

    own = SecondStep(tuple(map(own_step, range(folds.FOLDS + 1))), folds_by_mark(shots))
    if not combining:
        return replace(own, provider=POST_SHOT if offered else "")

    def with_provider(number: int, weights: Weights | None, closing: bool) -> Step:
        rows = (fold != number) & varied & rated
        known = rows & ~np.isnan(held_out[number])
        weights = weights or combination.fit_weights(held_out[number][known], provider_xg[known], goal[known])
        step = replace(own.steps[number], weights=weights)
        if not (in_sample and closing):
            return step
        combined = weights.log_odds(in_sample[number][rows], provider_xg[rows])
        return replace(step, combined_pockets=pockets.find(combined, goal[rows], kinds.among(rows)))

    def way(name: str, weights: Weights | None = None, closing: bool = True) -> SecondStep:
        return SecondStep(tuple(with_provider(at, weights, closing) for at in range(folds.FOLDS + 1)), own.seen, name)

    def log_loss(step: SecondStep) -> float:
        both = step.log_odds(first, shots, features)[rated]
        log_odds = both["combined"].fillna(both["own"])
        return float((np.logaddexp(0, log_odds) - goal[rated] * log_odds).sum())

    if not varied or goal[rated].sum() < _GOALS_TO_JUDGE:
        # Every provider's has helped where there were goals enough to tell, but a sheet's column could be anything.
        return replace(own, provider=UNTRIED) if provider == tables.OWN_SHEET else way(COMBINED)
    theirs = Weights(0.0, 0.0, 1.0)
    ways = replace(own, provider=NO_BETTER), way(COMBINED), way(ALONE, theirs, closing=False), way(ALONE, theirs)
    return min(ways, key=log_loss)
