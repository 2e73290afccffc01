"""Fitting xG against LightGBM with its default settings: the same shots, features and folds, in CPU seconds.

Each fits a model without each fold and one of all folds, and gives every shot its held-out xG.
"""

import time
from collections.abc import Callable, Iterator

import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import log_loss

from benchmarks.measured import Measured
from benchmarks.real_data import STATSBOMB, UNDERSTAT, dataset_of
from fairshot.methods.xg import features, model, reference
from fairshot.stats import folds

Fit = Callable[[pd.DataFrame, pd.DataFrame], pd.Series]
ROUNDS = 3
REFERENCES = reference.shipped()


def by_fairshot(shots: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    return model.fit(shots, known, REFERENCES).predict(shots, known)["xg"]


def by_lightgbm(shots: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    fold, xg = folds.folds(shots["match_id"]), pd.Series(np.nan, shots.index)
    for number in range(folds.FOLDS + 1):
        held_out = fold == number
        # One thread, since idle ones would add to its CPU seconds.
        fitted = lightgbm.LGBMClassifier(n_jobs=1, verbose=-1).fit(known[~held_out], shots["goal"][~held_out])
        if held_out.any():
            xg[held_out] = np.asarray(fitted.predict_proba(known[held_out]))[:, 1]
    return xg


def seconds_and_loss(fit: Fit, shots: pd.DataFrame, known: pd.DataFrame) -> tuple[float, float]:
    start = time.process_time()
    xg = fit(shots, known)
    return time.process_time() - start, log_loss(shots["goal"], xg)


def measure() -> Iterator[Measured]:
    for name, files in (("StatsBomb", STATSBOMB), ("Understat", UNDERSTAT)):
        with dataset_of(files) as dataset:
            shots = features.modelled(dataset.table("shots"))
            known = features.shot_features(shots, dataset.table("freeze_frames"))
        rounds = [[seconds_and_loss(fit, shots, known) for fit in (by_fairshot, by_lightgbm)] for _ in range(ROUNDS)]
        (ours, our_loss), (theirs, their_loss) = np.median(rounds, axis=0)
        what, against = f"Fitting xG on {len(shots):,} {name} shots", "default LightGBM"
        yield Measured(f"{what}: time", against, ours / theirs, detail=f"{ours:.2f} against {theirs:.2f} s")
        losses = f"{our_loss:.4f} against {their_loss:.4f}"
        yield Measured(f"{what}: held-out log loss", against, our_loss / their_loss, at_most=1, detail=losses)
