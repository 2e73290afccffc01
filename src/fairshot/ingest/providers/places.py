"""A provider's coordinates in metres, for events that are on the pitch or just over its lines."""

from collections.abc import Callable
from typing import Any

from fairshot import pitch
from fairshot.errors import BadFile

MARGIN = 0.05  # of the pitch's length: collectors click beyond the lines, and a throw-in is taken from there
_MOST_REMEMBERED = 2**12

Point = tuple[float, float]


def off_the_pitch(event_id: object, x: float, y: float, drawing: pitch.Landmarks) -> BadFile:
    return BadFile(
        f"gives event {event_id} the location ({x:g}, {y:g}), well off a pitch of "
        f"{drawing.length:g} x {drawing.width:g}. Correct the event, or download the file again."
    )


class _Axis(dict[float, float]):
    """A season's events repeat a few hundred coordinates, so each is converted once."""

    def __init__(self, in_metres: Callable[[float], Any], size: float, margin: float) -> None:
        self._in_metres, self._least, self._most = in_metres, -margin, size + margin

    def __missing__(self, at: float) -> float:
        if not self._least <= at <= self._most:
            raise KeyError(at)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        return self.setdefault(at, float(self._in_metres(at)))


class Ruler:
    def __init__(self, drawing: pitch.Landmarks) -> None:
        self._drawing, margin = drawing, MARGIN * drawing.length
        self._x_m, self._y_m = _Axis(drawing.x_m, drawing.length, margin), _Axis(drawing.y_m, drawing.width, margin)

    def point_m(self, event_id: object, x: float, y: float) -> Point:
        """A point just over a line is put on it."""
        try:
            return self._x_m[x], self._y_m[y]
        except KeyError:
            raise off_the_pitch(event_id, x, y, self._drawing) from None


OPTA, WYSCOUT, STATSBOMB, METRES = map(Ruler, (pitch.OPTA, pitch.WYSCOUT, pitch.STATSBOMB, pitch.CANONICAL))
