"""The chance of each attempt, from trees that never saw its match, and are told nothing of who made it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot.methods.sequences.coding import Array
from fairshot.stats.fitting.boosted import REPEATABLE
from fairshot.stats.fitting.threads import side_by_side

_MOST_TAUGHT, _EXPLAINED = 400_000, 400
_TREES, _ROUNDS = 70, 8


@dataclass(frozen=True)
class Expected:
    chance: Array
    counted: Array  # false for a duel's second row
    shap: pd.DataFrame  # in log-odds, of a sample of the attempts, by their places; the opponent is one more column


def expected(features: pd.DataFrame, attempts: pd.DataFrame, progress: Callable[[float], None]) -> Expected:
    """`attempts` has `success`, `fold`, `player` and `opponent`, who may be a team.

    Where it has `other`, the place of a duel's second row, the trees learn from one row of each, the defender's, and
    the other's odds are its opposite. Each opponent's effect is then fitted beside the players' own, in the same folds.
    """
    import lightgbm

    words = features.select_dtypes("category")
    matrix = features.assign(**{name: it.cat.codes.where(it.notna()) for name, it in words.items()}).to_numpy(
        np.float32
    )
    success, fold = attempts["success"].to_numpy(float), attempts["fold"].to_numpy()
    places = np.arange(len(attempts))
    other = attempts["other"].to_numpy() if "other" in attempts else places
    x = features["x"].fillna(0).to_numpy()
    leads = (x < x[other]) | ((x == x[other]) & (places <= other))
    source, sign = np.where(leads, places, other), np.where(leads, 1, -1)
    rng = np.random.default_rng(0)
    taught = leads & (rng.random(len(places)) < _MOST_TAUGHT / leads.sum())
    sample = np.sort(rng.permutation(places[leads])[:_EXPLAINED])
    player, opponent = (pd.factorize(attempts[name].where(attempts[name] >= 0))[0] for name in ("player", "opponent"))
    # Small leaves and slow steps for a few thousand duels, and the reverse for a season's passes.
    size = np.log10(max(taught.sum(), 1_000) / 1_000)
    settings = REPEATABLE | {
        "objective": "binary",
        "learning_rate": float(np.interp(size, [0, 1, 2.3], [0.03, 0.07, 0.22])),
        "num_leaves": int(np.interp(size, [0, 1, 2.3], [3, 6, 31])),
        "min_data_in_leaf": 60,
        "lambda_l2": 30,
        "max_bin": 63,
    }
    categories = [features.columns.get_loc(name) for name in words]

    def fit(number: int) -> tuple[Array, Array, pd.DataFrame]:
        held, rows = fold == number, taught & (fold != number)
        data = lightgbm.Dataset(matrix[rows], success[rows], categorical_feature=categories)
        trees: Any = lightgbm.train(settings, data, _TREES, keep_training_booster=True)
        log_odds = np.zeros(len(places))
        log_odds[rows] = _fitted_log_odds(trees)
        log_odds[held & leads] = trees.predict(matrix[held & leads], raw_score=True, num_threads=1)
        log_odds, seen = sign * log_odds[source], rows[source]
        effect = _opponents(log_odds[seen], success[seen], player[seen], opponent[seen], opponent.max() + 1)
        own = sample[held[sample]]
        shares = trees.predict(matrix[own], pred_contrib=True, num_threads=1)[:, :-1] if len(own) else None
        shap = pd.DataFrame(shares, own, features.columns, float).assign(opponent=effect[opponent[own]])
        return held, expit(log_odds[held] + effect[opponent[held]]), shap

    chance, shaps, folds = np.empty(len(places)), [], np.unique(fold)
    for held, chances, shap in side_by_side(fit, folds, int(taught.sum())):
        chance[held] = chances
        shaps.append(shap)
        progress(len(shaps) / len(folds))
    return Expected(chance.clip(1e-4, 1 - 1e-4), leads, pd.concat(shaps).sort_index())


def _fitted_log_odds(trees: Any) -> Array:
    """LightGBM holds its training rows' chances already, and shows them to a metric. Predicting them takes seconds."""
    chances = []

    def metric(predicted: Array, _: object) -> tuple[str, float, bool]:
        chances.append(predicted)
        return "", 0.0, False

    trees.eval_train(metric)
    return np.asarray(np.log(chances[0] / (1 - chances[0])))


def _opponents(log_odds: Array, success: Array, player: Array, opponent: Array, opponents: int) -> Array:
    """Normal effects of players and of opponents, fitted in turn, each with its variance by MacKay's update.

    The last of those returned, 0, is for an opponent who is not known.
    """
    who = player + 1, opponent + 1
    effects, variances = [np.zeros(player.max(initial=0) + 2), np.zeros(opponents + 1)], [0.05, 0.05]
    for _ in range(_ROUNDS):
        for side, effect in enumerate(effects):
            chance = expit(log_odds + effects[0][who[0]] + effects[1][who[1]])
            slope = np.bincount(who[side], success - chance, len(effect)) - effect / variances[side]
            information = np.bincount(who[side], chance * (1 - chance), len(effect))
            effect += (slope / (information + 1 / variances[side])).clip(-1, 1)
            effect[0] = 0
            learnt = (information / (information + 1 / variances[side]))[1:].sum()
            variances[side] = max(effect @ effect / max(learnt, 1e-9), 1e-6)
    return np.roll(effects[1], -1)
