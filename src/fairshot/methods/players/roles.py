"""Roles, learnt by k-means from what each player's touches go on, within each part of the team.

A role's name comes with a sketch of what sets it apart. The sketches start the clusters off, and each cluster that is
found then takes the name whose sketch it fits best.
"""

import numpy as np
import pandas as pd

LEAST_PER_ROLE = 4
_MIDFIELD = ("Defensive midfielder", "Central midfielder", "Attacking midfielder")
# The measures of which a role has more, and those of which it has fewer.
ROLES: dict[tuple[str, ...], dict[str, tuple[str, str]]] = {
    ("Goalkeeper",): {
        "Short-passing keeper": ("short_goal_kicks completed", "long"),
        "Long-kicking keeper": ("long", "short_goal_kicks completed"),
    },
    ("Centre-back",): {
        "Ball-playing centre-back": ("passes completed carries", "clearances aerials long"),
        "Stopper": ("clearances aerials blocks long", "passes completed"),
    },
    ("Full-back",): {
        "Attacking full-back": ("crosses box_entries progressive_carries key_passes", "clearances aerials long"),
        "Defensive full-back": ("clearances aerials long", "crosses box_entries progressive_carries"),
    },
    _MIDFIELD: {
        "Ball-winner": ("tackles interceptions clearances aerials fouls", "key_passes box_touches"),
        "Deep playmaker": ("passes completed switches", "box_touches shots aerials"),
        "Box-to-box midfielder": ("box_touches shots aerials tackles", "passes"),
        "Creator": ("key_passes box_entries through_balls take_ons", "clearances interceptions tackles"),
    },
    ("Winger",): {
        "Dribbling winger": ("crosses take_ons progressive_carries", "through_balls interceptions"),
        "Wide midfielder": ("tackles interceptions clearances passes", "take_ons box_touches shots"),
        "Inside forward": ("shots box_touches through_balls", "crosses clearances tackles"),
    },
    ("Striker",): {
        "Target forward": ("aerials headed headed_shots", "take_ons progressive_carries completed"),
        "Poacher": ("shots box_touches", "passes progressive_passes"),
        "Linking forward": ("passes progressive_passes take_ons key_passes", "aerials box_touches headed"),
    },
}


def roles(values: pd.DataFrame, per_touch: list[str], position: pd.Series, regular: pd.Series) -> pd.Series:
    """By player. Regulars make the clusters, and anyone gets the nearest. The measures `per_touch` are per minute."""
    from scipy.cluster.vq import vq
    from scipy.optimize import linear_sum_assignment

    shares = values.assign(**values[per_touch].div(values["touches"], axis=0)).assign(passes=values["passes"])
    found = pd.Series(pd.NA, values.index, "str")
    for positions, sketches in ROLES.items():
        signs = pd.DataFrame(
            [dict.fromkeys(more.split(), 1.0) | dict.fromkeys(fewer.split(), -1.0) for more, fewer in sketches.values()]
        ).fillna(0)
        own = np.sqrt(shares.loc[position.isin(positions), list(signs)])
        taught = regular[own.index]
        if taught.sum() < LEAST_PER_ROLE * len(sketches):
            continue
        points = (
            ((own - own[taught].mean()) / own[taught].std())
            .replace([np.inf, -np.inf], 0)
            .fillna(0)
            .clip(-3, 3)
            .to_numpy()
        )
        centres = 0.5 * signs.to_numpy()
        for _ in range(30):
            nearest = vq(points[taught], centres)[0]
            centres = np.array(
                [points[taught][nearest == at].mean(0) if at in nearest else it for at, it in enumerate(centres)]
            )
        fit = centres @ (signs / np.sqrt(signs.abs().sum(axis=1).to_numpy())[:, None]).to_numpy().T
        found[own.index] = np.array(list(sketches))[linear_sum_assignment(fit, maximize=True)[1]][
            vq(points, centres)[0]
        ]
    return found
