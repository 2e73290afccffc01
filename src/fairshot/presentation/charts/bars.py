"""Named values as horizontal bars."""

from typing import Any

import numpy as np
import pandas as pd

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.theme import Axis, Spec


def bars(
    values: pd.Series,
    title: str,
    spread: pd.Series | None = None,
    tick_format: str = "",
    colours: Any = None,
    limits: tuple[float, float] | None = None,
) -> Spec:
    """Without `colours`, by the sign of each value."""
    rows = np.arange(len(values))
    layers = [lying_bars(0, values, rows, colours, hover=marks.written("{:.2f}", values)), marks.rule(x=0)]
    if spread is not None:
        layers.append(marks.spans(values - spread.to_numpy(), values + spread.to_numpy(), rows, theme.GREY, 1.5))
    layers.append(marks.row_labels(list(values.index)))
    return theme.figure(layers, 70 + 25 * len(rows), Axis(title, tick_format, limits), theme.rows_axis(len(rows)))


def lying_bars(start: Any, end: Any, rows: np.ndarray, colours: Any = None, **columns: Any) -> Spec:
    fill = np.where(end < start, theme.ORANGE, theme.BLUE) if colours is None else colours
    return marks.layer("rect", {"x": end, "x2": start, "y": rows - 0.4, "y2": rows + 0.4, **columns}, fill=fill)
