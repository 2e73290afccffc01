"""The model's columns. Their scales are constants, so a prior from one dataset means the same in another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from fairshot.stats.fitting.boosted import Boosted
from fairshot.stats.fitting.smooth import Effect, Factor, Smooth

Floats = NDArray[np.float64]
INTERCEPT = "intercept"
GROUPINGS = {"team": "team_id", "player": "player_id", "position": "position"}
LEAST_GROUPS = 3

Varying = tuple[str, str]  # a grouping, and the feature or intercept that differs between its groups


@dataclass(frozen=True)
class Scale:
    label: str
    typical: float  # its value in the typical shot, and where it is not recorded
    unit: float  # about a standard deviation, or 1 for a yes or no
    step: str  # one unit more, as a coach would say it


SCALES = {
    "open_angle_deg": Scale("Open angle of the goal", 9, 10, "10° more of the goal in sight"),
    "keeper_to_goal_m": Scale("Keeper's distance from goal", 3, 2, "The keeper 2 m further out"),
    "distance_m": Scale("Distance to goal", 16, 7, "7 m further from goal"),
    "head": Scale("Header", 0, 1, "A header in place of a kick"),
    "off_centre_deg": Scale("Angle off centre", 28, 20, "20° further off centre"),
    "defenders_in_cone": Scale("Defenders in the way", 1, 1, "One more defender in the way"),
    "nearest_defender_m": Scale("Nearest defender", 2.5, 1.5, "1.5 m more space"),
    "angle_deg": Scale("Angle between the posts", 24, 15, "15° more between the posts"),
    "wide_m": Scale("Placement towards a post", 1.7, 1, "1 m nearer a post"),
    "from_keeper_m": Scale("Placement away from the keeper", 1, 1, "1 m further from the keeper"),
    "height_m": Scale("Height at the goal", 0.8, 0.7, "70 cm higher"),
    "stretch_m": Scale("Keeper's stretch", 2.3, 1, "1 m more of a stretch"),
    "deflected": Scale("Deflection", 0, 1, "A deflection"),
}
LABELS = {INTERCEPT: "The typical shot"} | {name: scale.label for name, scale in SCALES.items()}


@dataclass(frozen=True)
class Design:
    """Shots as numbers. `group` has a column for each varying effect: a row of `groups`, or -1 for nobody's."""

    names: tuple[str, ...]  # the intercept first
    x: Floats
    goal: Floats
    varying: tuple[Varying, ...]
    groups: pd.DataFrame  # a row for each group's effect: `varying` by its number, and the group's `id`
    group: NDArray[np.int64]

    @property
    def varying_x(self) -> Floats:
        """What each group effect multiplies."""
        return np.asarray(self.x[:, [self.names.index(name) for _, name in self.varying]] * (self.group >= 0))


def open_play(shots: pd.DataFrame) -> pd.Series:
    """As the paper has it: all but direct free kicks and penalties."""
    return ~shots["situation"].isin(("free_kick", "penalty"))


def recorded(features: pd.DataFrame) -> tuple[str, ...]:
    """Those that vary and that most shots have."""
    known = [name for name in SCALES if _factor(name).feature in features]
    values = pd.DataFrame({name: _factor(name).of(features) for name in known})
    return tuple(name for name in known if values[name].notna().mean() > 0.5 and values[name].nunique() > 1)


def usual(available: Sequence[str]) -> tuple[str, ...]:
    """The angle between the posts only stands in for the open angle."""
    return tuple(name for name in available if name != "angle_deg" or "open_angle_deg" not in available)


def matrix(features: pd.DataFrame, names: Sequence[str]) -> Floats:
    """A column of ones, then each of `names`."""
    scaled = [(_factor(name).of(features) - SCALES[name].typical) / SCALES[name].unit for name in names]
    return np.nan_to_num(np.column_stack([np.ones(len(features)), *scaled]))


def design(shots: pd.DataFrame, features: pd.DataFrame, names: Sequence[str], varying: Sequence[Varying]) -> Design:
    group, listed = np.empty((len(shots), len(varying)), dtype=np.int64), list[tuple[int, str]]()
    for number, (grouping, _) in enumerate(varying):
        codes, ids = pd.factorize(shots[GROUPINGS[grouping]], sort=True)
        group[:, number] = np.where(codes < 0, -1, codes + len(listed))
        listed += [(number, name) for name in ids]
    groups = pd.DataFrame(listed, columns=["varying", "id"]).astype({"varying": int, "id": "str"})
    goal = shots["goal"].to_numpy(dtype=float)
    return Design((INTERCEPT, *names), matrix(features, names), goal, tuple(varying), groups, group)


def as_model(names: Sequence[str], coefficients: Floats, taught_goals: Floats) -> Boosted:
    """The same log-odds as `matrix(features, names) @ coefficients`, in the form that every page can use."""
    effects = (
        Effect((_factor(name),), (float(SCALES[name].typical),), 0.0, float(coefficient / SCALES[name].unit))
        for name, coefficient in zip(names, coefficients[1:], strict=True)
    )
    base_rate = taught_goals.mean() if len(taught_goals) else expit(coefficients[0])
    return Boosted(Smooth(float(coefficients[0]), tuple(effects)), None, float(base_rate))


def source_feature(name: str) -> str:
    """Its name among a shot's features."""
    return _factor(name).feature


def _factor(name: str) -> Factor:
    return Factor("body_part", "is", "head") if name == "head" else Factor(name)
