"""The ways in which people write down a place on the pitch."""

import itertools
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from msgspec import Meta, Struct

from fairshot import pitch
from fairshot.errors import BadFile
from fairshot.ingest.sheets import cells

System = Literal["0-1", "0-100", "metres", "yards", "custom", "120x80", "opta", "wyscout", "understat"]
Size = Annotated[float, Meta(gt=0, le=100_000)]

SYSTEMS: dict[System, str] = {
    "0-100": "0 to 100: per cent of the pitch",
    "0-1": "0 to 1: a share of the pitch",
    "metres": "Metres",
    "120x80": "120 × 80, as StatsBomb draws it",
    "opta": "0 to 100, as Opta draws it",
    "wyscout": "0 to 100, as Wyscout draws it",
    "understat": "0 to 1, as Understat draws it",
    "yards": "Yards",
    "custom": "Other units, such as pixels",
}
DRAWN = {"120x80": pitch.STATSBOMB, "opta": pitch.OPTA, "wyscout": pitch.WYSCOUT, "understat": pitch.UNDERSTAT}
_SHARES = {"0-1": 1.0, "0-100": 100.0}
_YARD_M = 0.9144
_SLACK = 0.025  # of the pitch: a click can land a little beyond the line
_FARTHEST_MEDIAN_M = 35
_BY_THE_TOUCHLINE_M = 30.5
_MOST_LOPSIDED_M = 14  # per cent read as metres puts the middle 16 m to one side
# Shots lie about this far to either side of the middle, and their distance from the goal line is about gamma.
_ASIDE_SD_M, _DEPTH_SHAPE, _DEPTH_SCALE_M = 9.0, 3.5, 4.5
# How many times likelier the numbers must be as metres. Most of a 120 x 80 pitch's shots are beyond 105 m anyway.
_ODDS_FOR_METRES: dict[System, float] = {"0-100": 3, "120x80": 0.05}


class Coordinates(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    system: System
    # The real pitch in metres or yards; for `custom`, the range of the numbers.
    length: Size | None = None
    width: Size | None = None
    origin: Literal["corner", "centre", "goal"] = "corner"
    # The attacker's side on which the numbers across the pitch are lowest. By default, as the system has it.
    y_from: Literal["left", "right"] | None = None
    vertical: bool = False  # y runs along the pitch
    half: bool = False  # the numbers start at the halfway line
    attack: Literal["high", "low", "both"] = "high"  # the end that is shot at

    @property
    def from_left(self) -> bool:
        return self.y_from == "left" if self.y_from else self.system in DRAWN and DRAWN[self.system].y_from_left

    @property
    def size(self) -> tuple[float, float]:
        usual = (115.0, 74.0) if self.system == "yards" else (pitch.LENGTH_M, pitch.WIDTH_M)
        return self.length or usual[0], self.width or usual[1]

    @property
    def ranges(self) -> tuple[float, float]:
        """How far the numbers run along the pitch and across it."""
        if self.system in _SHARES:
            return _SHARES[self.system], _SHARES[self.system]
        length, width = (DRAWN[self.system].length, DRAWN[self.system].width) if self.system in DRAWN else self.size
        return length / 2 if self.half and self.system != "custom" else length, width


def to_metres(x: pd.Series, y: pd.Series, written: Coordinates, spells: pd.Series | None = None) -> pd.DataFrame:
    """Canonical `x` and `y` from text cells. In each of `spells`, a team's half of a match, all shots go one way."""
    columns = (y, x) if written.vertical else (x, y)
    along, across = (_share(cells.decimals(column), column, axis, written) for axis, column in enumerate(columns))
    if written.attack == "both" and not written.half and written.origin != "goal":
        usual = along.groupby(spells).transform("median").fillna(along) if spells is not None else along
        # A spell whose shots are close to both goals was tagged without regard to halves.
        turned = usual.mask((along - 0.5).abs() > 0.25, along) < 0.5
        along, across = along.mask(turned, 1 - along), across.mask(turned, 1 - across)
    elif written.attack == "low" and written.origin != "goal":
        along = 1 - along
    along = (1 + along) / 2 if written.half else along
    across = 1 - across if written.from_left else across
    if drawn := DRAWN.get(written.system):
        metres = drawn.x_m(along * drawn.length), drawn.y_m((1 - across if drawn.y_from_left else across) * drawn.width)
    else:
        # On a pitch of another size, a shot keeps its real distance from the goal.
        scale = _YARD_M if written.system == "yards" else 1
        length, width = (pitch.LENGTH_M, pitch.WIDTH_M) if written.system == "custom" else written.size
        metres = pitch.LENGTH_M - (1 - along) * length * scale, pitch.CENTRE_Y + (across - 0.5) * width * scale
    placed = pd.DataFrame(
        {"x": np.clip(metres[0], 0, pitch.LENGTH_M), "y": np.clip(metres[1], 0, pitch.WIDTH_M)}, x.index
    )
    return placed.round(6).where(placed.notna().all(axis=1))


def check_believable(placed: pd.DataFrame) -> None:
    """Wrong coordinates can keep every shot on the pitch, and would give every one a small xG."""
    placed = placed.dropna()
    at_far_end = int((placed["x"] < pitch.LENGTH_M / 3).sum())
    if at_far_end >= 2 and at_far_end > 0.15 * len(placed):
        raise BadFile(
            f"has {at_far_end} of its {len(placed)} shots at the far end of the pitch. "
            "Say that teams attack both ends, or choose other coordinates."
        )
    if len(placed) >= 3 and (median := _median_distance_m(placed)) > _FARTHEST_MEDIAN_M:
        raise BadFile(f"would have half of its shots more than {median:.0f} m from goal. Choose other coordinates.")
    aside = placed["y"] - pitch.CENTRE_Y
    at_the_flags = len(placed) >= 2 and aside.abs().min() > _BY_THE_TOUCHLINE_M
    if at_the_flags or (len(placed) >= 12 and abs(aside.median()) > _MOST_LOPSIDED_M):
        raise BadFile("would have most of its shots far to one side of the goal. Choose other coordinates.")


def rival_to_metres(x: pd.Series, y: pd.Series) -> System | None:
    """Another system that these numbers could well be in, if they do not settle that they are metres."""
    as_metres = log_likelihood(x, y, Coordinates("metres"))
    return next(
        (
            system
            for system, odds in _ODDS_FOR_METRES.items()
            if as_metres - log_likelihood(x, y, Coordinates(system)) < np.log(odds)
        ),
        None,
    )


def log_likelihood(x: pd.Series, y: pd.Series, written: Coordinates) -> float:
    """Of ordinary shots being written as these numbers, up to a constant. Minus infinity if any is off the pitch."""
    try:
        placed = to_metres(x, y, written).dropna()
    except BadFile:
        return -np.inf
    depth = np.maximum(pitch.LENGTH_M - placed["x"], 0.5) / _DEPTH_SCALE_M
    aside = (placed["y"] - pitch.CENTRE_Y) / _ASIDE_SD_M
    return float(((_DEPTH_SHAPE - 1) * np.log(depth) - depth - aside**2 / 2 - np.log(np.prod(written.ranges))).sum())


def candidates(x: pd.Series, y: pd.Series) -> list[Coordinates]:
    """Common systems under which these look like shots, the likeliest first. They are offered, never assumed."""
    fitting: dict[System, tuple[float, Coordinates]] = {}
    systems: tuple[System, ...] = ("0-100", "0-1", "metres", "120x80")
    for system, vertical, origin, attack in itertools.product(
        systems, (False, True), ("corner", "centre"), ("high", "low", "both")
    ):
        written = Coordinates(system, vertical=vertical, origin=origin, attack=attack)  # type: ignore[arg-type]
        try:
            check_believable(placed := to_metres(x[:300], y[:300], written))
        except BadFile:
            continue
        oddness = abs(_median_distance_m(placed) - 16) + abs(placed["y"].mean() - pitch.CENTRE_Y)
        if oddness < fitting.get(system, (30,))[0] - 1e-6:
            fitting[system] = oddness, written
    return [written for _, written in sorted(fitting.values(), key=lambda pair: pair[0])]


def _share(values: pd.Series, column: pd.Series, axis: int, written: Coordinates) -> pd.Series:
    size = written.ranges[axis]
    least = -size / 2 if written.origin == "centre" or (written.origin == "goal" and axis) else 0
    if written.origin == "centre" and written.half and not axis:  # the centre spot is on the halfway line
        least = 0
    share = (values - least) / size
    why = f"beyond a pitch that runs from {least:g} to {least + size:g}. Choose other coordinates, or correct the row."
    cells.refuse(column, (share < -_SLACK) | (share > 1 + _SLACK), why)
    return (1 - share if written.origin == "goal" and not axis else share).clip(0, 1)


def _median_distance_m(placed: pd.DataFrame) -> float:
    return float(pd.Series(pitch.distance_to_goal_m(placed["x"], placed["y"])).median())
