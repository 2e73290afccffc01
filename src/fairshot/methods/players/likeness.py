"""How unlike two players are, with each measure weighted by how well it repeats."""

import numpy as np
import pandas as pd

from fairshot.methods.players.rates import Rates

_MOST_REPEATABLE = 0.95  # or the foot that a player kicks with would outweigh all that they do with it


def scales(rates: Rates, regular: pd.Series) -> pd.DataFrame:
    """By measure: the `sd` of the regulars' square roots, the share of that variance which `repeats`, and a `weight`.

    A count's square root has about the same noise at any level. The weight is signal over noise.
    """
    variance = np.sqrt(rates.value[regular]).var()
    noise = (rates.spread / (4 * rates.exposure))[regular].mean()
    repeats = (1 - noise / variance.where(variance > 0)).clip(0, 1).fillna(0)
    capped = repeats.clip(upper=_MOST_REPEATABLE)
    return pd.DataFrame({"sd": np.sqrt(variance), "repeats": repeats, "weight": capped / (1 - capped)})


def gaps(own: pd.Series, others: pd.DataFrame, scale: pd.DataFrame) -> pd.DataFrame:
    """Each measure's part of the squared distance to each of the others, signed by who has more.

    The distance is the root of the weighted mean of squared differences, in standard deviations, over the measures that
    both have.
    """
    used = scale[scale["weight"] > 0]
    apart = (np.sqrt(others[used.index]) - np.sqrt(own[used.index].astype(float))) / used["sd"]
    weights = apart.notna() * used["weight"]
    return (apart * apart.abs() * weights).div(weights.sum(axis=1), axis=0)


def distance(parts: pd.DataFrame) -> pd.Series:
    return np.sqrt(parts.abs().sum(axis=1, min_count=1))
