"""Dots and ranges on each of a few named rows."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec

PAIR = Style(theme.BLUE), Style(theme.ORANGE, shape="square")


def ranges(
    rows: pd.DataFrame,
    title: str,
    dots: str,
    bands: str,
    line_at: float | None = None,
    tick_format: str = "",
    limits: tuple[float, float] | None = None,
    colour: str = theme.BLUE,
) -> Spec:
    """`rows` has `label`, `value`, `low` and `high`, and optionally the `id` that a click on a dot stands for."""
    place = np.arange(len(rows))
    layers = [] if line_at is None else [marks.rule(x=line_at)]
    if rows["low"].notna().any():
        layers.append(marks.spans(rows["low"], rows["high"], place, theme.FAINT, 7, bands))
    hover = marks.written(f"{{:{tick_format or '.2f'}}}", rows["value"])
    layers.append(marks.dots(rows["value"], place, Style(colour, dots), 10, hover=hover, id=rows.get("id")))
    layers.append(marks.row_labels(rows["label"]))
    return theme.figure(layers, 115 + 21 * len(rows), Axis(title, tick_format, limits), theme.rows_axis(len(rows)))


def compared(
    series: Mapping[str, pd.DataFrame], styles: Sequence[Style], x: Axis, under: Sequence[Spec], row_px: int = 30
) -> Spec:
    """A dot on each row for each series, over the layers `under`. The series have the rows' names as their index.

    Each has `value`, and optionally `hover`. Those with `low` and `high` stand apart, or intervals would overlap.
    """
    names = list(next(iter(series.values())).index)
    layers = list(under)
    for at, ((name, rows), style) in enumerate(zip(series.items(), styles, strict=False)):
        place = np.arange(len(names)) + 0.25 * (at - (len(series) - 1) / 2) * ("low" in rows)
        if "low" in rows:
            layers.append(marks.spans(rows["low"], rows["high"], place, style.colour, 1.5))
        named = Style(style.colour, name if len(series) > 1 else "", style.shape)
        hover = rows.get("hover", marks.written("{:.2f}", rows["value"]))
        layers.append(marks.dots(rows["value"], place, named, heading=theme.text(name), hover=hover))
    layers.append(marks.row_labels(names))
    return theme.figure(layers, 110 + row_px * len(names), x, theme.rows_axis(len(names), grid=True))
