"""VAEP (Decroos et al.): how far an action moves its team's chances of scoring and of conceding soon."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from fairshot.methods.values import states, stream
from fairshot.stats.fitting.boosted import REPEATABLE

Floats = NDArray[np.float64]

LABELS = ["scores", "concedes"]
_KEPT = 0.1  # of the states after which nothing happened: they are 99 in 100, and alike
_MOST_KEPT = 300_000  # about four seasons' worth, beyond which more of them teach next to nothing
_BAND_M, _PRIOR_ROWS = 15, 5
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 16,
    "min_data_in_leaf": 40,
    "lambda_l2": 5,
    "feature_fraction": 0.7,
    "extra_trees": True,  # one goal labels ten states, so the best threshold is mostly noise
    "max_bin": 63,
    **REPEATABLE,
}
_LEAST_TREES, _MOST_TREES, _LABELS_PER_TREE = 30, 160, 15


@dataclass(frozen=True)
class Models:
    boosters: tuple[Any, ...]  # in the order of `LABELS`
    base_rates: Floats
    kept: float

    def chances(self, features: pd.DataFrame) -> Floats:
        """A column for each label. Adding log(share kept) to the log-odds undoes the thinning of the training rows."""
        matrix = features.to_numpy()
        raw = np.column_stack([booster.predict(matrix, raw_score=True, num_threads=1) for booster in self.boosters])
        return np.asarray(special.expit(raw + np.log(self.kept)))


def by_fold(rows: pd.DataFrame, features: pd.DataFrame) -> Iterator[tuple[NDArray[np.bool_], Models]]:
    """Each fold's rows, and the models fitted on the others. A goal is no state to learn from: it is its own label."""
    import lightgbm

    labels, undecided = states.labels(rows)[LABELS].to_numpy(), (rows["goal"] == 0).to_numpy()
    kept = min(_KEPT, _MOST_KEPT / len(rows))
    drawn = np.random.default_rng(0).random(len(rows)) < kept
    for fold in np.unique(rows["fold"]):
        own = (rows["fold"] == fold).to_numpy()
        boosters = []
        for label in labels.T:
            used = ~own & undecided & (label | drawn)
            trees = int(np.clip(label[used].sum() // _LABELS_PER_TREE, _LEAST_TREES, _MOST_TREES))
            training = lightgbm.Dataset(features[used], label[used], params=_SETTINGS)
            boosters.append(lightgbm.train(_SETTINGS, training, trees))
        yield own, Models(tuple(boosters), labels[~own & undecided].mean(axis=0), kept)


def held_out(rows: pd.DataFrame, report: Callable[[float], None] = lambda _: None) -> pd.DataFrame:
    """As `changes`, by models that have not seen the action's match, with their training rows' `*_base` rates."""
    after, usual, base_rates = _held_out_chances(rows, report)
    bases = {f"{label}_base": rows["fold"].map(rates) for label, rates in base_rates.items()}
    return changes(rows, after, usual).assign(**bases)


def _held_out_chances(rows: pd.DataFrame, report: Callable[[float], None]) -> tuple[Floats, Floats, pd.DataFrame]:
    """After each action, as usual after such a restart, and each fold's base rates."""
    features, fresh = states.features(rows), states.fresh(rows).to_numpy()
    restarts, fold = rows.loc[fresh, ["type", "x", "goal"]], rows["fold"].to_numpy()
    after, usual = np.zeros((2, len(rows), len(LABELS)))
    base_rates, done = {}, 0
    for own, models in by_fold(rows, features):
        after[own], base_rates[fold[own][0]] = models.chances(features[own]), models.base_rates
        known, wanted = restarts[~own[fresh]], restarts[own[fresh]]
        usual[fresh & own] = _usual(known, _settled(known, models.chances(features[fresh & ~own])), wanted)
        done += own.sum()
        report(done / len(rows))
    return after, usual, pd.DataFrame(base_rates, LABELS).T


def changes(rows: pd.DataFrame, after: Floats, usual: Floats) -> pd.DataFrame:
    """The chances that the acting team `scores` and `concedes`, each one's `*_change`, and the `value`.

    value = (P(scores after) - P(scores before)) - (P(concedes after) - P(concedes before)). Before is after the last
    action, turned round if that was the other team's. From a dead ball it is the `usual` for such a restart, so
    the taker is not given the worth of the free kick itself, nor the kick-off blamed for the goal.
    """
    after, (last, _) = _settled(rows, after), stream.earlier(rows, 1)
    ours, fresh, found = stream.same_team(rows, last), states.fresh(rows).to_numpy(), {}
    for side, label in enumerate(LABELS):
        before = np.where(fresh, usual[:, side], np.where(ours, after[last, side], after[last, 1 - side]))
        found[label], found[f"{label}_change"] = after[:, side], after[:, side] - before
    found["value"] = found["scores_change"] - found["concedes_change"]
    return pd.DataFrame(found, rows.index, copy=False)


def _settled(rows: pd.DataFrame, chances: Floats) -> Floats:
    goal = rows["goal"].to_numpy()[:, None]
    return np.where(goal == 0, chances, goal * [1, -1] > 0)


def _usual(known: pd.DataFrame, chances: Floats, wanted: pd.DataFrame) -> Floats:
    """The mean chances after restarts of that type from that far up the pitch, leaning on the type's where few."""

    def keys(rows: pd.DataFrame) -> list[np.ndarray]:
        return [rows["type"].cat.codes.to_numpy(), (rows["x"] // _BAND_M).fillna(-1).to_numpy()]

    table = pd.DataFrame(chances).assign(rows=1.0)
    of_type = table.groupby(keys(known)[0]).mean().reindex(keys(wanted)[0]).fillna(table.mean()).to_numpy()
    here = table.groupby(keys(known)).sum().reindex(pd.MultiIndex.from_arrays(keys(wanted)), fill_value=0).to_numpy()
    sums = here + _PRIOR_ROWS * of_type
    return np.asarray(sums[:, :-1] / sums[:, -1:])
