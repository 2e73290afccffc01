"""Each player's position in each match, and their team's formation: as stated, or else from where they acted."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot import tables
from fairshot.formations import FORMATIONS, KEEPER, PLACES, line_of

SIDE = ["match_id", "team_id"]
LEAST_ACTIONS = 5
_LINE_M = 9.0  # playing a line away from one's own counts as much as standing this far off
_RARITY_M2 = {"4-2-3-1": 0, "4-3-3": 60, "4-4-2": 60, "3-5-2": 120, "3-4-3": 120}  # how much better it must fit
_LINES = {line: at for at, line in enumerate(tables.POSITIONS)}
_SLOTS = {
    name: np.array([(*PLACES[slot], _LINE_M * _LINES[line_of(slot)]) for slot in slots])
    for name, slots in FORMATIONS.items()
}


def positions(appearances: pd.DataFrame, line_ups: pd.DataFrame, places: pd.DataFrame) -> pd.DataFrame:
    """The appearances, with their `line`, and the `position` and `formation` in which each began.

    `places` has each `match_id` and `player_id`'s mean `x` and `y` over their `actions`. It is used for the teams whose
    starters have no stated positions, whose rows are then `inferred`.
    """
    first = line_ups.sort_values("from_s", kind="stable").drop_duplicates([*SIDE, "player_id"])
    rows = appearances.rename(columns={"position": "line"}).drop_duplicates([*SIDE, "player_id"])
    rows = rows.merge(first[[*SIDE, "player_id", "position", "formation"]], how="left")
    unstated = (rows["starter"] & rows["position"].isna()).groupby([rows[key] for key in SIDE]).transform("any")
    guessed = inferred(rows[unstated].join(places.set_index(["match_id", "player_id"]), on=["match_id", "player_id"]))
    rows.loc[guessed.index, ["position", "formation"]] = guessed
    return rows.assign(inferred=rows.index.isin(guessed.index))


def inferred(players: pd.DataFrame) -> pd.DataFrame:
    """`position` and `formation`, for the teams with eleven starters of whom most acted.

    The starters are matched one to one with the places of each of `FORMATIONS`, once those are moved and stretched to
    the team's own spread, and the closest fit wins. A substitute who acted enough gets its nearest place.
    A `formation` that is stated stands.
    """
    from scipy.optimize import linear_sum_assignment

    points = np.c_[players[["x", "y"]], _LINE_M * players["line"].map(_LINES).astype(float)]
    points[~(players["actions"] >= LEAST_ACTIONS), :2] = np.nan
    starter, keeper = players["starter"].to_numpy(bool), (players["line"] == tables.POSITIONS[0]).to_numpy()
    stated = players["formation"].fillna("").to_numpy(object)
    position, formation = np.full((2, len(players)), None, object)
    for rows in players.groupby(SIDE).indices.values():
        eleven = rows[starter[rows]]
        if len(eleven) != len(FORMATIONS["4-4-2"]) or np.isnan(points[eleven, 0]).sum() > 3:
            continue
        in_goal = eleven[np.argmin(np.where(keeper[eleven], -1, np.nan_to_num(points[eleven, 0], nan=np.inf)))]
        outfield, fits = eleven[eleven != in_goal], {}
        for name in _candidates(stated[in_goal]):
            costs = _costs(points[rows], points[outfield], _SLOTS[name][1:])
            of_starters = costs[np.isin(rows, outfield)]
            chosen = linear_sum_assignment(of_starters)
            fits[name] = of_starters[chosen].sum() + _RARITY_M2[name], costs.argmin(axis=1), chosen[1]
        best = min(fits, key=lambda name: fits[name][0])
        named, (_, nearest, matched) = np.array(FORMATIONS[best][1:], object), fits[best]
        position[rows] = np.where(keeper[rows], KEEPER, np.where(np.isnan(points[rows, 0]), None, named[nearest]))
        position[outfield], position[in_goal], formation[rows] = named[matched], KEEPER, stated[in_goal] or best
    table = pd.DataFrame({"position": position, "formation": formation}, players.index, dtype="str")
    return table.dropna(subset="formation")


def _candidates(stated: str) -> list[str]:
    """Itself, or else those with as many at the back. A back five is a three with its wing-backs."""
    alike = [name for name in FORMATIONS if name[0] == stated[:1].replace("5", "3")]
    return [stated] if stated in FORMATIONS else alike or list(FORMATIONS)


def _costs(points: NDArray[np.float64], team: NDArray[np.float64], slots: NDArray[np.float64]) -> NDArray[np.float64]:
    """Squared metres from each point to each slot. What is not known costs nothing."""
    spread = np.maximum(np.nanstd(team[:, :2], axis=0), 1)
    moved = (points[:, :2] - np.nanmean(team[:, :2], axis=0)) / spread * slots[:, :2].std(0) + slots[:, :2].mean(0)
    return np.asarray(np.nansum((np.c_[moved, points[:, 2]][:, None] - slots) ** 2, axis=2))
