"""The moves in which the ball went most nearly the same way as in a given one."""

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.methods.sequences.coding import PLACES, WORDS, Array, Columns, is_one_of

MOVES = (*tables.PASS_TYPES, *tables.SHOT_TYPES, "dribble")
LONGEST = 12  # moves of the ball. Of a longer sequence, the last are compared
_POINTS, _CANDIDATES, _SPARE_MOVES = 10, 3_000, 3
_METRES_PER_S = 0.5  # what a second's difference in duration counts as


def nearest(column: Columns, first: int, last: int, allowed: Array, most: int) -> pd.DataFrame:
    """`first`, `last` and `gap_m` of the nearest moves, one to a possession. `allowed` says which rows may end one.

    Each path is cut into equal lengths, and the gap is the mean distance between the cuts, so one long pass is like two
    short ones along the same line. A shot is only like a shot, and its placement is left out.
    """
    kind, possession = column("type"), column("possession")
    moves = np.flatnonzero(is_one_of(kind, "type", MOVES) & ~np.isnan(column("x")))
    own = np.arange(*np.searchsorted(moves, [first, last + 1]))
    own = own[column("team")[moves[own]] == column("team")[moves[own[-1:]]]][-LONGEST:] if len(own) else own
    if not len(own):
        return pd.DataFrame({"first": [], "last": [], "gap_m": []}).astype({"first": int, "last": int})
    end, family = moves[own[-1]], _family(WORDS["type"][kind[moves[own[-1]]]])
    ends = moves[is_one_of(kind[moves], "type", family) & allowed[moves] & (possession[moves] != possession[end])]
    if len(ends) > _CANDIDATES:
        gaps = np.linalg.norm(_points(column, ends[:, None]) - _points(column, np.array([[end]])), axis=2).sum(axis=1)
        ends = ends[np.argpartition(gaps, _CANDIDATES)[:_CANDIDATES]]
    path, time = _cuts(_points(column, moves[own][None])), column("period_s")
    tried, at = [], np.searchsorted(moves, ends)
    for length in range(1, len(own) + _SPARE_MOVES + 1):
        rows = moves[(at[:, None] - np.arange(length)[::-1]).clip(0)]
        one_move = (possession[rows[:, 0]] == possession[ends]) & np.all(
            column("team")[ends] == column("team")[rows].T, 0
        )
        rows = rows[one_move & (at >= length - 1)]
        slower_s = np.nan_to_num(np.abs(time[rows[:, -1]] - time[rows[:, 0]] - (time[end] - time[moves[own[0]]])))
        gap_m = np.linalg.norm(_cuts(_points(column, rows)) - path, axis=2).mean(axis=1)
        score = gap_m + _METRES_PER_S * slower_s
        tried.append(pd.DataFrame({"first": rows[:, 0], "last": rows[:, -1], "gap_m": gap_m, "score": score}))
    ranked = pd.concat(tried).sort_values(["score", "last"], ignore_index=True)
    return ranked[~pd.Series(possession[ranked["last"]]).duplicated()][:most].drop(columns="score")


def _family(kind: str) -> tuple[str, ...]:
    return ("shot", "shot_freekick") if kind in ("shot", "shot_freekick") else (kind,)


def _points(column: Columns, rows: Array) -> Array:
    """For each line of rows, the start and the end of each in turn."""
    x, y, end_x, end_y = (column(name)[rows] for name in PLACES)
    stays = is_one_of(column("type")[rows], "type", tables.SHOT_TYPES) | np.isnan(end_x + end_y)
    both = np.stack([x, y, np.where(stays, x, end_x), np.where(stays, y, end_y)], axis=-1)
    return np.nan_to_num(both.reshape(len(rows), 2 * rows.shape[1], 2))


def _cuts(paths: Array) -> Array:
    """All paths are laid end to end, so that one interpolation serves them all."""
    if not len(paths):
        return np.empty((0, _POINTS, 2))
    flat = paths.reshape(-1, 2)
    along = np.append(0, (np.linalg.norm(np.diff(flat, axis=0), axis=1) + 1e-6).cumsum())
    wanted = np.linspace(along[:: paths.shape[1]], along[paths.shape[1] - 1 :: paths.shape[1]], _POINTS, axis=1)
    return np.stack([np.interp(wanted, along, flat[:, axis]) for axis in (0, 1)], axis=-1)
