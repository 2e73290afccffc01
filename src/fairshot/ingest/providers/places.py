"""A provider's coordinates in metres, for events that are on the pitch or just over its lines."""

import functools

from fairshot import pitch
from fairshot.errors import BadFile

MARGIN = 0.05  # of the pitch's length: collectors click beyond the lines, and a throw-in is taken from there

Point = tuple[float, float]


def off_the_pitch(event_id: object, x: float, y: float, drawing: pitch.Landmarks) -> BadFile:
    return BadFile(
        f"gives event {event_id} the location ({x:g}, {y:g}), well off a pitch of "
        f"{drawing.length:g} x {drawing.width:g}. Correct the event, or download the file again."
    )


class Ruler:
    """A season's events repeat a few hundred coordinates, so each is converted once."""

    def __init__(self, drawing: pitch.Landmarks) -> None:
        self._drawing, self._margin = drawing, MARGIN * drawing.length
        self._x_m = functools.lru_cache(2**12)(lambda x: float(drawing.x_m(x)))
        self._y_m = functools.lru_cache(2**12)(lambda y: float(drawing.y_m(y)))

    def point_m(self, event_id: object, x: float, y: float) -> Point:
        """A point just over a line is put on it."""
        drawing, margin = self._drawing, self._margin
        if not (-margin <= x <= drawing.length + margin and -margin <= y <= drawing.width + margin):
            raise off_the_pitch(event_id, x, y, drawing)
        return self._x_m(x), self._y_m(y)


OPTA, WYSCOUT, STATSBOMB, METRES = map(Ruler, (pitch.OPTA, pitch.WYSCOUT, pitch.STATSBOMB, pitch.CANONICAL))
