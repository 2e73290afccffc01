"""Measures against the league, and one measure through a season."""

import numpy as np
import pandas as pd

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec

_REACH = 3.6  # standard deviations


def profile(rows: pd.DataFrame, others: pd.DataFrame, colour: str) -> Spec:
    """`rows` has `label`, `hover`, `clear`, `value`, `low`, `high` and `league` by measure, which a click picks.

    `others` has a column of the other teams' values for each. A row is drawn in their standard deviations.
    """
    place, spread = np.arange(len(rows)), pd.concat([others, rows[["value"]].T]).std()[rows.index].replace(0, np.nan)
    low, high, value = (((rows[it] - rows["league"]) / spread).clip(-_REACH, _REACH) for it in ("low", "high", "value"))
    rest = ((others[rows.index] - rows["league"]) / spread).clip(-_REACH, _REACH)
    styles = [
        Style(colour, "Clearly different") if it else Style(colour, "Could be chance", hollow=True)
        for it in rows["clear"]
    ]
    layers = [
        marks.rule(theme.FAINT, x=0),
        marks.dots(rest.to_numpy().ravel(), np.tile(place, len(rest)), Style(theme.GREY, "Other teams"), 5, 0.45),
        marks.spans(low, high, place, colour, 2),
        marks.dots(value, place, styles, 11, id=rows.index, hover=rows["hover"]),
        marks.row_labels(list(rows["label"])),
    ]
    x = Axis(limits=(-_REACH - 0.2, _REACH + 0.2), ticks={-2.5: "Less", 0: "League", 2.5: "More"}, grid=False)
    return theme.figure(layers, 85 + 24 * len(rows), x, theme.rows_axis(len(rows), grid=True))


def trend(matches: pd.DataFrame, league: float, title: str, percent: bool, colour: str, window: int) -> Spec:
    """`matches` has `value`, `rolling`, `day`, `hover`, and the `match_id` that a click picks."""
    number = np.arange(len(matches))
    days: dict[float, str] = dict(list(enumerate(matches["day"]))[:: max(len(matches) // 6, 1)])
    layers = [marks.guide([0, len(matches) - 1], [league] * 2, "League")] if pd.notna(league) else []
    layers += [
        marks.line(number, matches["rolling"], Style(colour, f"Last {window} matches"), 2.5),
        marks.dots(number, matches["value"], Style(colour), 7, 0.5, id=matches["match_id"], hover=matches["hover"]),
    ]
    return theme.figure(layers, 320, Axis(ticks=days, grid=False), Axis(title, "%" * percent))
