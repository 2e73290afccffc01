"""Which shots each round of a split learns from, and which it scores."""

from collections.abc import Sequence

import numpy as np

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec
from fairshot.stats.splits import Round

_MOST_MARKS = 160


def split_picture(rounds: Sequence[Round], order: np.ndarray, title: str) -> Spec:
    """A row for each round, and a mark for each of some shots, evenly spaced along `order`."""
    shown = order[np.unique(np.linspace(0, len(order) - 1, _MOST_MARKS).astype(int))]
    layers = [marks.row_labels([turn.name for turn in rounds])]
    for name, colour, px, chosen in (
        ("Learnt from", theme.GREY, 7, [turn.taught for turn in rounds]),
        ("Scored", theme.ORANGE, 15, [turn.scored for turn in rounds]),
    ):
        row, place = np.nonzero(np.array(chosen)[:, shown])
        layers.append(marks.dots(place, row, Style(colour, name, marks.TICK), px))
        layers[-1]["mark"]["strokeWidth"] = 2.5
    return theme.figure(layers, 95 + 26 * len(rounds), Axis(title, ticks={}), theme.rows_axis(len(rounds)))
