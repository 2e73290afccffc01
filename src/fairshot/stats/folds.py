"""Cross-validation folds that do not move when data is added or reordered."""

import hashlib

import numpy as np
import pandas as pd

FOLDS = 5


def digest(text: str) -> str:
    """Short, and the same on every machine, unlike `hash`."""
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def fold_of(group: str) -> int:
    return int(digest(group), 16) % FOLDS


def folds(groups: pd.Series) -> pd.Series:
    """Each row's fold, from its group's id alone, so a group is never split."""
    return groups.map({group: fold_of(group) for group in groups.unique()}).astype(int)


def dealt(groups: pd.Series) -> pd.Series:
    """Folds with equally many groups, for a table that is analysed once and may have only a few."""
    codes, distinct = pd.factorize(groups, sort=True)
    return pd.Series(np.random.default_rng(0).permutation(len(distinct))[codes] % FOLDS, groups.index)
