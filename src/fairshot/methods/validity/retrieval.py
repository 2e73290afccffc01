"""Self-retrieval: is a player's nearest neighbour in the other half of the season the same player?"""

import itertools

import numpy as np
import pandas as pd
from scipy.spatial import distance

from fairshot.methods.validity.panel import Floats, Panel
from fairshot.methods.validity.repeatability import LEAST_PLAYERS

TOGETHER = "all together"
_DEALS = 4
_MOST_PLAYERS = 400  # in one search, so that the work grows no faster than the data


def self_retrieval(panel: Panel, blur: float = 0) -> pd.DataFrame:
    """By metric, and for all together: the share `found` first, what `chance` gives, and the share `beaten`.

    Where minutes were spread evenly, equal counts give a player exactly equal rates, which would give them away.
    `blur` is a relative error that hides this.
    """
    rng = np.random.default_rng(0)
    subsets = {name: np.array([at]) for at, name in enumerate(panel.metrics)}
    subsets[TOGETHER] = np.flatnonzero(np.isfinite(panel.rates()).mean(axis=0) > 0.8)  # those that most players have
    searches: dict[str, list[Floats]] = {name: [] for name in subsets}
    for first, second in panel.random_halves(_DEALS, seed=1):
        second *= rng.normal(1, blur, second.shape)
        known = np.isfinite(first) & np.isfinite(second)
        for period, (name, columns) in itertools.product(np.unique(panel.period), subsets.items()):
            units = np.flatnonzero((panel.period == period) & known[:, columns].all(axis=1))
            if len(units) >= LEAST_PLAYERS and len(columns):
                for group in np.array_split(units, -(-len(units) // _MOST_PLAYERS)):
                    searches[name].append(_search(first[group][:, columns], second[group][:, columns]))
    means = {name: np.concatenate(ranks).mean(axis=0) for name, ranks in searches.items() if ranks}
    return pd.DataFrame.from_dict(means, orient="index", columns=["found", "chance", "beaten"], dtype=float)


def _search(first: Floats, second: Floats) -> Floats:
    """A tie is shared out."""
    scale = np.maximum(np.vstack([first, second]).std(axis=0), 1e-12)
    gaps = distance.cdist(first / scale, second / scale, "sqeuclidean")
    own = np.diag(gaps)[:, None]
    closer, tied, players = (gaps < own).sum(axis=1), (gaps == own).sum(axis=1), len(gaps)
    beaten = 1 - (closer + (tied - 1) / 2) / (players - 1)
    return np.column_stack([(closer == 0) / tied, np.full(players, 1 / players), beaten])
