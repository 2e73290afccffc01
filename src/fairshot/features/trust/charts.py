"""A metric measured twice, and correlations with their intervals."""

from collections.abc import Mapping

import pandas as pd

from fairshot.presentation.charts import lines, marks, ranges
from fairshot.presentation.charts.theme import Axis, Spec


def twice(points: pd.DataFrame, x_title: str, y_title: str) -> Spec:
    """`first` against `second`, with the line on which they would be equal."""
    ends = [points[["first", "second"]].min(axis=None), points[["first", "second"]].max(axis=None)]
    hover, equal = "{2}: {0:.3g}, then {1:.3g}", marks.guide(ends, ends)
    return lines.scatter(points[["first", "second", "label"]], hover, Axis(x_title), Axis(y_title), [equal])


def intervals(series: Mapping[str, pd.DataFrame], title: str, limits: tuple[float, float] | None = None) -> Spec:
    """One or two series of `value`, `low` and `high`, on the same index of names."""
    if limits:
        series = {name: rows.assign(**rows[["low", "high"]].clip(*limits)) for name, rows in series.items()}
    return ranges.compared(series, ranges.PAIR, Axis(title, limits=limits), [marks.rule(x=0)], 14 + 11 * len(series))
