"""KPIs before and after normalising. Rows carry a `label`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairshot.presentation.charts import lines, marks, ranges, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec

MOST_ROWS = 20
_SPLIT_STYLES = Style(theme.ORANGE, shape="triangle-left"), Style(theme.GREY), Style(theme.BLUE, shape="triangle-right")


def ranks(values: pd.Series) -> pd.Series:
    return values.rank(ascending=False, method="min").astype(int)


def slope_chart(table: pd.DataFrame, before: str, after: str, titles: tuple[str, str]) -> Spec:
    """The top of either ranking. Labels give the true rank, since a long list is drawn without its gaps."""
    rows = table.assign(left=ranks(table[before]), right=ranks(table[after]))
    if len(rows) > MOST_ROWS + 4:
        rows = rows.loc[
            rows.nsmallest(MOST_ROWS - 4, "right").index.union(rows.nsmallest(MOST_ROWS // 2, "left").index)
        ]
    left, right = (rows[side].rank(method="first") - 1 for side in ("left", "right"))
    moved = rows["left"] - rows["right"]
    colours = np.select([moved > 1, moved < -1], [theme.BLUE, theme.ORANGE], theme.FAINT)
    styles = [Style(colour) for colour in colours]
    headings = marks.words({"x": [0, 1]}, map(theme.text, titles), y=-9, align=["right", "left"], fontWeight="bold")
    layers = [
        marks.layer("rule", {"x": 0, "x2": 1, "y": left, "y2": right}, stroke=colours, strokeWidth=2),
        marks.dots(0, left, styles, 6, hover=marks.written("{}: {:.3g}", rows["label"], rows[before])),
        marks.dots(1, right, styles, 6, hover=marks.written("{}: {:.3g}", rows["label"], rows[after])),
        marks.row_labels(rows["label"] + " " + rows["left"].astype("str"), left, "left", 0.36),
        marks.row_labels(rows["right"].astype("str") + " " + rows["label"], right, "right", 0.36),
        headings,
    ]
    return theme.figure(layers, 50 + 23 * len(rows), Axis(limits=(0, 1), ticks={}), theme.rows_axis(len(rows)))


def against_possession(table: pd.DataFrame, column: str, title: str, colour: str) -> Spec:
    rows = table[["possession", column, "label"]].dropna()
    guides = []
    if rows["possession"].nunique() > 2:
        ends = np.array([rows["possession"].min(), rows["possession"].max()])
        trend = np.polynomial.Polynomial.fit(rows["possession"], rows[column], 1)
        guides.append(marks.line(ends, trend(ends), Style(theme.GREY), dotted=True))
    hover = "{2}: {1:.3g} with {0:.0%} of the ball"
    return lines.scatter(rows, hover, Axis("Possession", "%"), Axis(title), guides, colour)


def by_circumstance(table: pd.DataFrame, column: str, title: str, labels: Sequence[str], levels: Sequence[str]) -> Spec:
    """A row for each of `labels`, and a marker for each level of `split`, with its interval where there is one."""
    adjusted, series = column == "adjusted", {}
    for level in levels:
        rows = table[table["split"] == level].set_index("label").reindex(labels)
        hover = marks.written("{:.3g} in {:,.0f} minutes", rows[column], rows["minutes"])
        rows = rows.assign(value=rows[column], hover=hover)
        series[level] = rows if adjusted else rows.assign(low=np.nan, high=np.nan)
    styles = _SPLIT_STYLES if len(levels) > 2 else _SPLIT_STYLES[::-2]
    return ranges.compared(series, styles, Axis(title), [marks.rule(x=1)] if adjusted else [])
