"""Tables from no sport in particular, in which the truth is known."""

import numpy as np
import pandas as pd
from scipy.special import expit

OUTCOMES = ("binary", "rare", "normal", "points", "skewed", "time")


def any_table(
    outcome: str, actors: int, rows_each: int, seed: int, skill_sd: float = 0, lift: float = 0
) -> pd.DataFrame:
    """`actor`, `y` (with `event`, for a time), and a context in which actors have habits of their own.

    `range`, `load` and `kind` drive the outcome, through a curve and an interaction. `echo`, `flag` and `side`
    follow them, and add nothing unless `lift` gives `echo` an effect. Nor does `age`, which belongs to the
    actor. `added` is what skill adds to each row's mean.
    """
    rng = np.random.default_rng(seed)
    actor = np.repeat(np.arange(actors), rows_each)
    rows = len(actor)
    reach, load = (rng.normal(0, 0.6, actors)[actor] + rng.normal(0, 0.8, rows) for _ in range(2))
    kind = rng.random(rows) < expit(reach)
    echo = 0.6 * reach + 0.3 * reach * load + rng.normal(size=rows)
    margin = -0.6 * reach + 0.4 * np.sin(1.5 * load) + 0.25 * reach * load + 0.4 * kind + lift * echo
    skill = rng.normal(0, 1, actors)
    skill = skill_sd * (skill - skill.mean())[actor]
    table = pd.DataFrame(
        {
            "actor": [f"Actor {number}" for number in actor],
            "range": reach,
            "load": load,
            "kind": np.where(kind, "set", "open"),
            "echo": echo,
            "flag": (rng.random(rows) < expit(load - 2.5)).astype(float),
            "side": np.array(["left", "middle", "right"])[np.digitize(load + rng.normal(size=rows), [-0.7, 0.7])],
        }
    )
    table["age"] = np.random.default_rng([seed, 1]).uniform(18, 36, actors)[actor]
    if outcome == "time":
        wait, watched = 200 * (rng.exponential(size=rows) / np.exp(margin + skill)) ** 0.8, rng.uniform(100, 365, rows)
        return table.assign(y=np.ceil(np.minimum(wait, watched)), event=(wait <= watched).astype(float))
    means = {
        "binary": expit,
        "rare": lambda margin: expit(margin - 2.8),
        "normal": lambda margin: margin,
        "points": lambda margin: expit(margin) * np.where(reach > 0.3, 3, 2),
        "skewed": lambda margin: np.exp(margin / 2),
    }[outcome]
    mean = means(margin + skill)
    if outcome == "normal":
        y = mean + rng.normal(size=rows) * (1 + 0.5 * kind)
    elif outcome == "skewed":
        y = mean * rng.lognormal(-0.5, 1, rows)
    else:
        worth = np.where(reach > 0.3, 3.0, 2.0) if outcome == "points" else np.ones(rows)
        y = worth * (rng.random(rows) < mean / worth)
    return table.assign(y=y, added=mean - means(margin))
