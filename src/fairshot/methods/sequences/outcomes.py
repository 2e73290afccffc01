"""The shots that came of sequences."""

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.methods.sequences.coding import Array, Columns, is_one_of

FOLLOWING_S = 20
_LONGER_THAN_A_PERIOD_S = 10**5


def followed(column: Columns, found: Array, shots: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """`xg`, `goals`, `xg_against` and `goals_against`, for the first step's team: of each sequence, and in all.

    A sequence that ends in a shot has that shot. Any other has those from its first step until `FOLLOWING_S` after its
    last. In all, a shot counts once, however many sequences led to it. `shots` has `xg` and `goal`, by row, in order.
    """
    rows, start, last = shots.index.to_numpy(), found[:, 0], found.max(axis=1, initial=0)

    def clock(at: Array) -> Array:
        return np.asarray(
            column("stretch")[at] * float(_LONGER_THAN_A_PERIOD_S) + np.nan_to_num(column("period_s")[at])
        )

    is_shot = is_one_of(column("type")[last], "type", tables.SHOT_TYPES)
    low, high = np.searchsorted(rows, np.where(is_shot, last, start)), np.searchsorted(rows, last, "right")
    # Matches lie in any order, so a shot's clock is compared only with those of its own period.
    for _ in range(len(rows)):
        then = rows[high.clip(max=len(rows) - 1)]
        if not (more := ~is_shot & (high < len(rows)) & (np.abs(clock(then) - clock(last)) <= FOLLOWING_S)).any():
            break
        high += more
    sequence = np.repeat(np.arange(len(found)), high - low)
    shot = np.arange(len(sequence)) + np.repeat(low - (high - low).cumsum() + (high - low), high - low)
    own = column("is_away")[rows[shot]] == column("is_away")[start[sequence]]
    values = {"xg": shots["xg"].fillna(0).to_numpy()[shot], "goals": shots["goal"].fillna(0).to_numpy()[shot]}
    pairs = pd.DataFrame({name: it * own for name, it in values.items()})
    pairs = pairs.assign(**{f"{name}_against": it * ~own for name, it in values.items()})
    each = pd.DataFrame({name: np.bincount(sequence, it, len(found)) for name, it in pairs.items()})
    return each, pairs[~pd.Series(2 * shot + own).duplicated()].sum()
