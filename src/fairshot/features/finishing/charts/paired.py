"""Two values for each row of a list, side by side."""

import pandas as pd

from fairshot.presentation.charts import marks, ranges, theme
from fairshot.presentation.charts.theme import Axis, Spec


def paired_dots(values: pd.DataFrame, title: str, row_px: int = 30) -> Spec:
    """`values` has the rows' names as its index, and two columns named as the legend should name them."""
    series = {name: column.to_frame("value") for name, column in values.items()}
    joins = marks.spans(values.iloc[:, 0], values.iloc[:, 1], range(len(values)), theme.FAINT, 1.5)
    return ranges.compared(series, ranges.PAIR, Axis(title), [marks.rule(x=0), joins], row_px)
