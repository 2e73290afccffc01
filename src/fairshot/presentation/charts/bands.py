"""What happened, against the band around what was expected."""

import pandas as pd

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec


def running_goals(shots: pd.DataFrame) -> Spec:
    """`shots`, in order, has the running `goals` and `expected`, and luck's `low` and `high`."""
    running = shots[["goals", "expected", "low", "high"]].set_axis(range(1, len(shots) + 1))
    running = running.reindex(range(len(shots) + 1), fill_value=0)
    x, goals, expected = running.index, running["goals"], running["expected"]
    layers = [
        marks.band(x, running["low"], running["high"], "An average finisher's range (95%)"),
        marks.guide(x, expected, "xG"),
        marks.line(x, goals, Style(theme.BLUE, "Goals"), 2.5, interpolate="step-after"),
        marks.targets(x, expected, "xG {:.1f}", expected),
        marks.targets(x, goals, "Goals: {:g} after {} shots", goals, x),
    ]
    return theme.figure(layers, 340, Axis("Shots, in order", from_zero=True, whole_numbers=True), Axis("Goals so far"))


def expected_and_observed(bins: pd.DataFrame, expected: str, observed: str, tick_format: str = "") -> Spec:
    """A calibration diagram of any outcome, from bins with `predicted`, `observed`, `low`, `high` and `count`."""
    x, y, style = bins["predicted"], bins["observed"], Style(theme.BLUE, "Held out")
    ends = [min(x.min(), y.min()), max(x.max(), y.max())]
    hover = marks.written("expected {:.3g}, observed {:.3g}, in {:,} rows", x, y, bins["count"])
    layers = [
        marks.guide(ends, ends, "Perfect"),
        marks.band(x, bins["low"], bins["high"], "95% band"),
        marks.line(x, y, style, 1.5),
        marks.dots(x, y, style, 7, hover=hover),
    ]
    return theme.figure(layers, 380, Axis(expected, tick_format), Axis(observed, tick_format))
