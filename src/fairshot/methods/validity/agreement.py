"""How far reviewers agree with a metric, and with each other.

A ranking and a run of "which of these two" both come down to judgements: rows of `reviewer`, `better`, `worse`,
and the `gap` between those two players on the metric as it stood.
"""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

_Z = 1.96


@dataclass(frozen=True)
class Tau:
    tau: float
    low: float
    high: float
    pairs: int


def kendall(judgements: pd.DataFrame) -> Tau | None:
    """Kendall's tau between the judgements and the metric, with a 95% interval. Each pair of players counts once.

    Pairs that share a player are not independent. Were the reviewer's views unrelated to the metric, m pairs would
    give tau a variance of (m + sum(d^2 - k) / 3) / m^2, where a player is in k pairs and is the metric's favourite
    in d more of them than not. The interval is Wilson's for the share of pairs agreed, at one over that many pairs.
    """
    decided = judgements[judgements["gap"] != 0]
    if decided.empty:
        return None
    agrees = decided["gap"] > 0
    ahead, behind = decided["better"].where(agrees, decided["worse"]), decided["worse"].where(agrees, decided["better"])
    shares = agrees.groupby([ahead.rename("ahead"), behind.rename("behind")]).mean()
    wins, losses = (shares.index.get_level_values(side).value_counts() for side in ("ahead", "behind"))
    shared = (wins.sub(losses, fill_value=0) ** 2 - wins.add(losses, fill_value=0)).sum()
    size = min(len(shares) ** 2 / (len(shares) + shared / 3), len(shares))
    share = shares.mean()
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    margin = _Z * np.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return Tau(2 * share - 1, 2 * (centre - margin) - 1, 2 * (centre + margin) - 1, len(shares))


def between_reviewers(judgements: pd.DataFrame, marks: pd.DataFrame) -> pd.DataFrame:
    """For each two reviewers: tau on the pairs that both judged, and Cohen's kappa on the players that both marked.

    `marks` has `reviewer`, `player_id` and `mark`.
    """
    ordered = judgements["better"] < judgements["worse"]
    pair = [
        judgements["better"].where(ordered, judgements["worse"]),
        judgements["worse"].where(ordered, judgements["better"]),
    ]
    sides = (2.0 * ordered - 1).groupby([judgements["reviewer"], *pair]).last()
    given = marks.groupby(["reviewer", "player_id"])["mark"].last()
    rows = []
    for first, second in itertools.combinations(sorted({*judgements["reviewer"], *marks["reviewer"]}), 2):
        judged, marked = (_common(answers, first, second) for answers in (sides, given))
        same = (marked[0] == marked[1]).mean()
        chance = marked[0].value_counts(normalize=True).mul(marked[1].value_counts(normalize=True)).sum()
        if len(judged) or len(marked):
            kappa = (same - chance) / (1 - chance) if chance < 1 else np.nan
            rows.append((first, second, len(judged), (judged[0] * judged[1]).mean(), len(marked), same, kappa))
    return pd.DataFrame(rows, columns=["first", "second", "pairs", "tau", "players", "same_mark", "kappa"])


def _common(answers: pd.Series, *reviewers: str) -> pd.DataFrame:
    own = [answers[answers.index.get_level_values(0) == reviewer].droplevel(0) for reviewer in reviewers]
    return pd.concat(own, axis=1, join="inner", keys=[0, 1])
