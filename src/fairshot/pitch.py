"""The canonical pitch, and how providers' coordinates reach it.

Metres on 105 x 68, attacking towards x = 105, with y = 0 on the attacker's right touchline.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

LENGTH_M = 105.0
WIDTH_M = 68.0
CENTRE_Y = WIDTH_M / 2
GOAL_WIDTH_M = 7.32
GOAL_HEIGHT_M = 2.44
RIGHT_POST_Y = CENTRE_Y - GOAL_WIDTH_M / 2
LEFT_POST_Y = CENTRE_Y + GOAL_WIDTH_M / 2
SIX_YARD_M = 5.5
PENALTY_SPOT_M = 11.0
BOX_M = 16.5
PENALTY_SPOT = (LENGTH_M - PENALTY_SPOT_M, CENTRE_Y)
_PROGRESS_SHARE, _PROGRESS_M = 0.25, 5.0


@dataclass(frozen=True)
class Landmarks:
    """Where a provider draws the lines of one half of the pitch; the other half is their mirror image.

    One scale factor would not do: providers stretch every real pitch onto the same drawing, and only the
    markings keep their size in metres.
    """

    length: float
    width: float
    from_goal_line: tuple[float, float, float]  # six-yard line, penalty spot, edge of the box
    from_touchline: tuple[float, float, float]  # side of the box, side of the six-yard box, post
    y_from_left: bool = False

    def x_m(self, x: ArrayLike) -> NDArray[np.float64]:
        return np.interp(np.asarray(x, dtype=float), self._x_lines, CANONICAL._x_lines)

    def y_m(self, y: ArrayLike) -> NDArray[np.float64]:
        across = np.interp(np.asarray(y, dtype=float), self._y_lines, CANONICAL._y_lines)
        return WIDTH_M - across if self.y_from_left else across

    def point_m(self, x: float, y: float) -> tuple[float, float]:
        return float(self.x_m(x)), float(self.y_m(y))

    @cached_property
    def _x_lines(self) -> NDArray[np.float64]:
        return _mirrored(self.from_goal_line, self.length)

    @cached_property
    def _y_lines(self) -> NDArray[np.float64]:
        return _mirrored(self.from_touchline, self.width)


def _mirrored(lines: tuple[float, ...], size: float) -> NDArray[np.float64]:
    return np.array([0.0, *lines, *(size - line for line in reversed(lines)), size])


CANONICAL = Landmarks(
    LENGTH_M,
    WIDTH_M,
    (SIX_YARD_M, PENALTY_SPOT_M, BOX_M),
    (RIGHT_POST_Y - BOX_M, RIGHT_POST_Y - SIX_YARD_M, RIGHT_POST_Y),
)
STATSBOMB = Landmarks(120, 80, (6, 12, 18), (18, 30, 36), y_from_left=True)
UNDERSTAT = Landmarks(1, 1, (0.058, 0.115, 0.17), (0.211, 0.368, 0.452))
OPTA = Landmarks(100, 100, (5.8, 11.5, 17), (21.1, 36.8, 45.2))
WYSCOUT = Landmarks(100, 100, (6, 10, 16), (19, 37, 44), y_from_left=True)


def distance_to_goal_m(x: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
    """To the middle of the goal line."""
    return np.hypot(LENGTH_M - np.asarray(x), CENTRE_Y - np.asarray(y))


def bearing(x: ArrayLike, y: ArrayLike, to_x: ArrayLike, to_y: ArrayLike) -> NDArray[np.float64]:
    """The direction from one point to another in radians: 0 is straight up the pitch, positive is to the left."""
    return np.arctan2(np.asarray(to_y) - np.asarray(y), np.asarray(to_x) - np.asarray(x))


def goal_angle(x: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
    """The angle between the posts as seen from a point, in radians."""
    return bearing(x, y, LENGTH_M, LEFT_POST_Y) - bearing(x, y, LENGTH_M, RIGHT_POST_Y)


def in_box(x: ArrayLike, y: ArrayLike) -> NDArray[np.bool_]:
    """In the penalty area under attack, whose lines belong to it."""
    depth, width = LENGTH_M - np.asarray(x), np.abs(np.asarray(y) - CENTRE_Y)
    return np.asarray((depth <= BOX_M + 1e-9) & (width <= GOAL_WIDTH_M / 2 + BOX_M + 1e-9))


def is_progressive(x: ArrayLike, y: ArrayLike, end_x: ArrayLike, end_y: ArrayLike) -> NDArray[np.bool_]:
    """Whether a move gains a quarter of the way to goal, and at least 5 m."""
    before = distance_to_goal_m(x, y)
    gained = before - distance_to_goal_m(end_x, end_y)
    return np.asarray((gained >= _PROGRESS_SHARE * before) & (gained >= _PROGRESS_M))


def enters_box(x: ArrayLike, y: ArrayLike, end_x: ArrayLike, end_y: ArrayLike) -> NDArray[np.bool_]:
    return np.asarray(~np.isnan(x) & ~in_box(x, y) & in_box(end_x, end_y))
