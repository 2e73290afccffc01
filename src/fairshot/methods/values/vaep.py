"""VAEP (Decroos et al.): how far an action moves its team's chances of scoring and of conceding soon."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from fairshot.methods.values import states, stream
from fairshot.stats.fitting.boosted import REPEATABLE, parsed
from fairshot.stats.folds import FOLDS

Floats = NDArray[np.float64]

LABELS = ["scores", "concedes"]
_KEPT = 0.1  # of the states after which nothing happened: they are 99 in 100, and alike
_MOST_KEPT = 300_000  # about four seasons' worth, beyond which more of them teach next to nothing
_RESTART = ["type", "x", "goal"]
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
    trees: tuple[str, ...]  # in LightGBM's text format, and in the order of `LABELS`
    base_rates: tuple[float, ...]
    kept: float
    # A type's code and a band of the pitch; the summed chances after such restarts in training, and their number.
    restarts: tuple[tuple[float, ...], ...] = ()

    @property
    def boosters(self) -> list[Any]:
        return list(map(parsed, self.trees))

    def chances(self, features: pd.DataFrame) -> Floats:
        """A column for each label. Adding log(share kept) to the log-odds undoes the thinning of the training rows."""
        matrix = features.to_numpy()
        raw = np.column_stack([booster.predict(matrix, raw_score=True, num_threads=1) for booster in self.boosters])
        return np.asarray(special.expit(raw + np.log(self.kept)))


def by_fold(rows: pd.DataFrame, features: pd.DataFrame) -> Iterator[tuple[int, Models]]:
    """Each fold, and the models fitted on the others. A goal is no state to learn from: it is its own label."""
    import lightgbm

    labels, undecided = states.labels(rows)[LABELS].to_numpy(), (rows["goal"] == 0).to_numpy()
    kept = min(_KEPT, _MOST_KEPT / len(rows))
    drawn = np.random.default_rng(0).random(len(rows)) < kept
    fresh = states.fresh(rows).to_numpy()
    for fold in range(FOLDS):
        own = (rows["fold"] == fold).to_numpy()
        boosters = []
        for label in labels.T:
            used = ~own & undecided & (label | drawn)
            trees = int(np.clip(label[used].sum() // _LABELS_PER_TREE, _LEAST_TREES, _MOST_TREES))
            training = lightgbm.Dataset(features[used], label[used], params=_SETTINGS)
            boosters.append(lightgbm.train(_SETTINGS, training, trees).model_to_string())
        models = Models(tuple(boosters), tuple(labels[~own & undecided].mean(axis=0).tolist()), kept)
        restarts = rows.loc[fresh & ~own, _RESTART]
        chances = pd.DataFrame(_settled(restarts, models.chances(features[fresh & ~own]))).assign(rows=1.0)
        sums = chances.groupby(_kinds(restarts)).sum().rename_axis(["type", "band"]).reset_index()
        yield fold, replace(models, restarts=tuple(map(tuple, sums.to_numpy(dtype=float).tolist())))


def held_out(rows: pd.DataFrame, report: Callable[[float], None] = lambda _: None) -> pd.DataFrame:
    features = states.features(rows)
    return rate(rows, features, by_fold(rows, features), report)


def rate(
    rows: pd.DataFrame,
    features: pd.DataFrame,
    fitted: Iterable[tuple[int, Models]],
    report: Callable[[float], None] = lambda _: None,
) -> pd.DataFrame:
    """As `changes`, by the models for each match's fold, with their training rows' `*_base` rates."""
    fresh, base_rates = states.fresh(rows).to_numpy(), {}
    after, usual = np.zeros((2, len(rows), len(LABELS)))
    for fold, models in fitted:
        if (own := (rows["fold"] == fold).to_numpy()).any():
            after[own], base_rates[fold] = models.chances(features[own]), models.base_rates
            usual[fresh & own] = _usual(models, rows.loc[fresh & own, _RESTART])
        report((fold + 1) / FOLDS)
    bases = {f"{label}_base": rows["fold"].map(it) for label, it in pd.DataFrame(base_rates, LABELS).T.items()}
    return changes(rows, after, usual).assign(**bases)


def changes(rows: pd.DataFrame, after: Floats, usual: Floats) -> pd.DataFrame:
    """The chances that the acting team `scores` and `concedes`, each one's `*_change`, and the `value`.

    value = (P(scores after) - P(scores before)) - (P(concedes after) - P(concedes before)). Before is after the last
    action, turned round if that was the other team's. From a dead ball it is the `usual` for such a restart, so
    the taker is not given the worth of the free kick itself, nor the kick-off blamed for the goal.
    """
    after, (last, _) = _settled(rows, after), stream.earlier(rows, 1)
    ours, fresh, columns = stream.same_team(rows, last), states.fresh(rows).to_numpy(), {}
    for side, label in enumerate(LABELS):
        before = np.where(fresh, usual[:, side], np.where(ours, after[last, side], after[last, 1 - side]))
        columns[label], columns[f"{label}_change"] = after[:, side], after[:, side] - before
    columns["value"] = columns["scores_change"] - columns["concedes_change"]
    return pd.DataFrame(columns, rows.index, copy=False)


def _settled(rows: pd.DataFrame, chances: Floats) -> Floats:
    goal = rows["goal"].to_numpy()[:, None]
    return np.where(goal == 0, chances, goal * [1, -1] > 0)


def _usual(models: Models, wanted: pd.DataFrame) -> Floats:
    """The mean chances after restarts of that type from that far up the pitch, leaning on the type's where few."""
    table, kinds = pd.DataFrame(models.restarts).set_index([0, 1]), _kinds(wanted)
    of_type = table.groupby(level=0).sum().reindex(kinds[0]).fillna(table.sum()).to_numpy()
    here = table.reindex(pd.MultiIndex.from_arrays(kinds), fill_value=0).to_numpy()
    sums = here + _PRIOR_ROWS * of_type / of_type[:, -1:]
    return np.asarray(sums[:, :-1] / sums[:, -1:])


def _kinds(restarts: pd.DataFrame) -> list[Floats]:
    return [
        restarts["type"].cat.codes.to_numpy(dtype=float),
        (restarts["x"] // _BAND_M).fillna(-1).to_numpy(dtype=float),
    ]
