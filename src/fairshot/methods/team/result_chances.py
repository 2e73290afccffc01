"""The chances of each result, had the same shots been taken by average finishers."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_SAME_ATTACK_S = 15


def attacks(shots: pd.DataFrame) -> pd.Series:
    """A number for each shot's possession. `shots` is in order of time within a match.

    Where possessions are not recorded, a shot continues its team's last one if it is a rebound or follows within
    15 seconds; with neither a clock nor rebounds, if it is in the same minute. A goal always ends an attack.
    """
    sides = [shots["match_id"], shots["team_id"].fillna("")]
    before = shots[["possession", "period", "elapsed_s", "minute", "goal"]].groupby(sides).shift()
    gap_s, gap_min = shots["elapsed_s"] - before["elapsed_s"], shots["minute"] - before["minute"]
    inferred = (
        (gap_s <= _SAME_ATTACK_S)
        | ((shots["lead_up"] == "rebound") & ~(gap_min > 1))
        | (gap_s.isna() & shots["lead_up"].isna() & (gap_min == 0))
    ) & (shots["situation"] != "penalty")
    continues = (shots["possession"] == before["possession"]).where(shots["possession"].notna(), inferred)
    starts = ~continues.astype(bool) | (before["goal"] == 1) | (shots["period"] > before["period"])
    return shots.groupby([*sides, starts.groupby(sides).cumsum()]).ngroup()


def attack_chances(shots: pd.DataFrame) -> pd.Series:
    """By match, team and `attack`: 1 - prod(1 - xG), since a later shot is taken only if the earlier ones missed."""
    return 1 - (1 - shots["xg"]).groupby([shots["match_id"], shots["team_id"], shots["attack"]]).prod()


def goal_distribution(chances: Iterable[float]) -> NDArray[np.float64]:
    """The Poisson-binomial probability of 0, 1, 2, ... goals."""
    distribution = np.ones(1)
    for chance in chances:
        distribution = np.convolve(distribution, [1 - chance, chance])
    return distribution


def win_draw_loss(own: NDArray[np.float64], rival: NDArray[np.float64]) -> tuple[float, float, float]:
    """From each side's `goal_distribution`."""
    scores = np.outer(own, rival)
    return float(np.tril(scores, -1).sum()), float(np.trace(scores)), float(np.triu(scores, 1).sum())


def result_chances(sides: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    """`win`, `draw`, `loss` and `expected_points` for rows of `match_id`, `team_id` and `opponent_id`."""
    by_side: dict[tuple[str, str], list[float]] = {}
    for (match, team, _), chance in attack_chances(shots).items():
        by_side.setdefault((match, team), []).append(chance)
    goals, none = {side: goal_distribution(chances) for side, chances in by_side.items()}, goal_distribution(())
    per_side = pd.DataFrame(
        [
            win_draw_loss(goals.get((match, team), none), goals.get((match, opponent), none))
            for match, team, opponent in zip(sides["match_id"], sides["team_id"], sides["opponent_id"], strict=True)
        ],
        sides.index,
        ["win", "draw", "loss"],
        dtype=float,
    )
    return per_side.assign(expected_points=3 * per_side["win"] + per_side["draw"])
