"""The simulated clubs and their squads."""

import itertools
import random
from dataclasses import dataclass, field

from fairshot.simulation.styles import Style

_TOWNS = (
    *("Ashmere Rovers", "Brackwater", "Cinderford Vale", "Dunmarrow", "Eastwick Athletic", "Fenharbour"),
    *("Glenmoss United", "Harrowgate City", "Ironbridge Town", "Juniper Park", "Kestrel Bay", "Larkhollow"),
    *("Marlpit Wanderers", "Northreach", "Otterburn Albion", "Pennywell", "Quarry Lane", "Redmarsh"),
)
_FIRST_NAMES = (
    *("Adem", "Bruno", "Caio", "Dario", "Emil", "Femi", "Goran", "Hugo", "Idris", "Jonas", "Kofi", "Luca"),
    *("Mateo", "Nils", "Oskar", "Pavel", "Rémi", "Sami", "Tomás", "Umar", "Viktor", "Wim", "Yuto", "Zoran"),
)
_STEMS = ("Al", "Bren", "Cor", "Dal", "Esk", "Fal", "Gar", "Hol", "Ist", "Kal", "Lor", "Mar", "Nor", "Or", "Pell")
_ENDINGS = ("vane", "dric", "mont", "sund", "etti", "owe", "stad", "quist", "ano", "berry", "enko", "wick")
SQUAD = {"Goalkeeper": 2, "Defender": 6, "Midfielder": 5, "Forward": 5}
DEFENCES = ("tackle", "interception", "block")


@dataclass(frozen=True)
class Player:
    id: str
    name: str
    position: str
    skill: float  # added to the log-odds of each of their shots
    standing: float  # how likely they are to be picked, and to get the ball
    foot: str


@dataclass(frozen=True)
class Club:
    id: str
    name: str
    control: float  # added to the log-odds of keeping the ball
    appetite: dict[str, float]  # multiplies how often each of `DEFENCES` is made, given the chance
    squad: tuple[Player, ...]
    style: Style = field(default_factory=Style)


def clubs(rng: random.Random, count: int, skill_sd: float) -> list[Club]:
    names = [f"{first} {stem}{end}" for first, stem, end in itertools.product(_FIRST_NAMES, _STEMS, _ENDINGS)]
    drawn = enumerate(rng.sample(names, count * sum(SQUAD.values())), start=1)

    def player(position: str, rank: int) -> Player:
        number, name = next(drawn)
        foot = "left_foot" if rng.random() < 0.25 else "right_foot"
        standing = 0.35**rank if position == "Goalkeeper" else 0.72**rank
        return Player(f"simulated:p{number}", name, position, rng.gauss(0, 1) * skill_sd, standing, foot)

    return [
        Club(
            id=f"simulated:t{number}",
            name=town,
            control=rng.gauss(0, 0.22),
            appetite={defence: rng.lognormvariate(0, 0.15) for defence in DEFENCES},
            squad=tuple(player(position, rank) for position, size in SQUAD.items() for rank in range(size)),
        )
        for number, town in enumerate(_TOWNS[:count], start=1)
    ]
