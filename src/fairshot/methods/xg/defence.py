"""Teams' defensive strength, from a Poisson model of results."""

import numpy as np
import pandas as pd

from fairshot.stats import folds

_PRIOR_SD = 0.25  # of a team's attack or defence, in log goals


def defences(sides: pd.DataFrame) -> pd.Series:
    """By team, d in log E[goals] = mean + home + attack of the scorers - d of their opponents. More is tighter.

    `sides` has a row for each side of each match: `team`, `opponent`, `home` and `goals`. A ridge draws a team
    with few matches towards the average.
    """
    from sklearn.linear_model import PoissonRegressor
    from sklearn.preprocessing import OneHotEncoder

    encoder = OneHotEncoder()
    design = encoder.fit_transform(sides[["team", "home", "opponent"]])
    fitted = PoissonRegressor(alpha=1 / (_PRIOR_SD**2 * len(sides)), tol=1e-8, max_iter=1_000)
    opponents = encoder.categories_[-1]
    return pd.Series(-fitted.fit(design, sides["goals"]).coef_[-len(opponents) :], opponents)


def held_out_defences(matches: pd.DataFrame) -> pd.DataFrame:
    """`match_id`, `team_id` and `defence`, each from the results of the other folds alone.

    A team has one strength per season. It is average until it has a result in another fold.
    """
    sides = pd.concat(
        [
            pd.DataFrame(
                {
                    "match_id": matches["match_id"],
                    "team_id": matches[f"{other}_id"],
                    "team": matches[f"{side}_id"] + " " + matches["season"],
                    "opponent": matches[f"{other}_id"] + " " + matches["season"],
                    "home": side == "home",
                    "goals": matches[f"{side}_score"],
                }
            )
            for side, other in (("home", "away"), ("away", "home"))
        ]
    ).dropna(subset=["team", "opponent"])
    sides = sides.sort_values(["match_id", "home"], ignore_index=True)
    fold, defence = folds.folds(sides["match_id"]), np.zeros(len(sides))
    for number in fold.unique():
        known = sides[(fold != number) & sides["goals"].notna()]
        if known["goals"].sum():
            defence[fold == number] = sides["opponent"][fold == number].map(defences(known)).fillna(0)
    return sides[["match_id", "team_id"]].assign(defence=defence)
