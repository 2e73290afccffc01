"""Shots from a mixed logistic model whose effects are known."""

import numpy as np
import pandas as pd
from scipy.special import expit

# In log-odds: the shot from 16 m, and 7 m more.
INTERCEPT, DISTANCE = -2.4, -1.0


def shots(
    seed: int, spread: float, slope_spread: float = 0.0, teams: int = 20, each: int = 100
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The shots, and by team id each one's `intercept` and `distance_m` effect. The spreads are those effects' SDs."""
    random = np.random.default_rng(seed)
    ids = [f"t{number:02}" for number in range(teams)]
    truth = pd.DataFrame(random.normal(0, [spread, slope_spread], (teams, 2)), ids, ["intercept", "distance_m"])
    table = pd.DataFrame({"team_id": np.repeat(ids, each), "distance_m": random.uniform(3, 29, teams * each)})
    own, further = truth.loc[table["team_id"]].to_numpy(), (table["distance_m"] - 16) / 7
    chance = expit(INTERCEPT + own[:, 0] + (DISTANCE + own[:, 1]) * further)
    return table.assign(goal=(random.random(len(table)) < chance).astype(int)), truth
