"""How a simulated club plays. At the defaults it has no habits, and draws no random number for them."""

import random
from dataclasses import dataclass

from fairshot.formations import FORMATIONS


@dataclass(frozen=True)
class Style:
    formation: str = "4-3-3"
    discipline: float = 0.0  # how closely players keep to their positions, and set pieces to their takers
    long_balls: float = 0.0  # the share of passes from its own half that are hit long
    short_goal_kicks: float = 0.0  # their share
    left_m: float = 0.0  # by which passes drift to the left
    pressing: float = 0.0  # the log of how much likelier a challenge is at the far end than at halfway
    breaking: float = 0.0  # the share of balls won with which it runs straight at goal
    take_ons: float = 0.0  # per touch
    near_post_m: float = 0.0  # by which its corners are aimed towards the taker
    short_corners: float = 0.0  # their share
    long_throws: float = 0.0  # the share of those near the box that are thrown into it


def drawn(rng: random.Random) -> Style:
    direct = rng.random()
    return Style(
        formation=rng.choice(list(FORMATIONS)),
        discipline=1.0,
        long_balls=0.02 + 0.16 * direct,
        short_goal_kicks=0.75 - 0.65 * direct,
        left_m=rng.gauss(0, 1.2),
        pressing=rng.gauss(0, 0.7),
        breaking=rng.uniform(0.01, 0.09),
        take_ons=rng.uniform(0.02, 0.05),
        near_post_m=rng.gauss(0, 3),
        short_corners=rng.uniform(0.03, 0.3),
        long_throws=rng.choice([0.05, 0.05, 0.7]),
    )


def happens(rng: random.Random, chance: float) -> bool:
    return chance > 0 and rng.random() < chance
