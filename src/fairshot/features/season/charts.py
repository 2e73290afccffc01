"""A team's xG over a season."""

import numpy as np
import pandas as pd

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec


def rolling_xg(form: pd.DataFrame, colours: tuple[str, str]) -> Spec:
    """A dot for each match, and the rolling means as lines."""
    number = np.arange(len(form))
    days: dict[float, str] = dict(list(enumerate(form["date"].dt.strftime("%d %b")))[:: max(len(form) // 6, 1)])
    heading = marks.written("v {}, {}", form["opponent"], form["date"].dt.strftime("%d %b %Y"))
    layers = []
    for key, name, colour in (("xg", "xG for", colours[0]), ("xg_against", "xG against", colours[1])):
        hover = marks.written(f"{name} {{:.2f}}", form[key])
        layers.append(marks.dots(number, form[key], Style(colour), 6, 0.45, heading=heading, hover=hover))
        layers.append(marks.line(number, form[f"rolling_{key}"], Style(colour, name), 2.5))
    return theme.figure(layers, 340, Axis(ticks=days, grid=False), Axis("xG in a match", from_zero=True))
