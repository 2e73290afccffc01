"""Players against others of their position."""

import numpy as np
import pandas as pd

LEAST_PEERS = 10
_LEAST_MEASURES = 2


def sharing_a_line(position: str, positions: pd.Series) -> pd.Series:
    """A position may list several lines, as in "Midfielder, Forward". An unknown one, "", is a line of its own."""
    lines = set(position.split(", "))
    return positions.map(lambda other: not lines.isdisjoint(other.split(", "))).astype(bool)


def peers_of(position: str, positions: pd.Series, regular: pd.Series) -> pd.Series:
    """The regulars of just that position, or if they are too few, all who share a line with it."""
    same = regular & (positions == position)
    return same if same.sum() >= LEAST_PEERS else regular & sharing_a_line(position, positions)


def among(values: pd.DataFrame, peers: pd.DataFrame) -> pd.DataFrame:
    """Mid-rank percentiles: the share of peers below a value, and half of those level with it."""
    ranks = pd.DataFrame(np.nan, values.index, values.columns)
    for column in values:
        if len(known := np.sort(peers[column].dropna())) >= LEAST_PEERS:
            below = sum(np.searchsorted(known, values[column], side) for side in ("left", "right")) / 2
            ranks[column] = 100 * below / len(known)
    return ranks.where(values.notna())


def percentiles(
    values: pd.DataFrame, lines: pd.Series, regular: pd.Series, groups: pd.Series | None = None
) -> pd.DataFrame:
    """Within `groups`, as from `finest`, or lines. Only `regular` players set the scale, which places everyone."""
    groups = lines if groups is None else groups

    def peers(group: str) -> pd.Series:
        return peers_of(group, lines, regular) if (lines == group).any() else regular & (groups == group)

    return pd.concat([among(own, values[peers(group)]) for group, own in values.groupby(groups)]).reindex(values.index)


def on_one_scale(values: pd.DataFrame, positions: pd.Series, regular: pd.Series, player: str) -> pd.DataFrame:
    """The percentiles of all who share a line with a player, among the regulars of those lines.

    Only that player's measures count, and those who lack over a quarter of them are left out.
    """
    pool = sharing_a_line(positions[player], positions)
    ranks = among(values[pool], values[pool & regular])
    ranks = ranks.loc[:, ranks.loc[player].notna()]
    return ranks[(ranks.count(axis=1) >= max(0.75 * ranks.shape[1], _LEAST_MEASURES)) | (ranks.index == player)]


def finest(detailed: pd.Series, lines: pd.Series, regular: pd.Series) -> pd.Series:
    """Each player's detailed position where that has enough regulars, and otherwise their line."""
    return detailed.where(regular.groupby(detailed).transform("sum") >= LEAST_PEERS).astype("str").fillna(lines)
