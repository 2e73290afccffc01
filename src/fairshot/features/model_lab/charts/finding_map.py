"""A finding of the stress test on the pitch, among the real shots behind it."""

import pandas as pd

from fairshot.presentation.charts import marks, shot_map, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec

_MOST_SHOTS = 60


def finding_map(behind: pd.DataFrame, places: dict[str, tuple[float, float]]) -> Spec:
    drawn = behind.sample(min(len(behind), _MOST_SHOTS), random_state=0).drop(columns="xg")
    over = [
        marks.dots(y, x, Style(theme.ORANGE, name, shape, hollow=shape == "square"), 14, hover=theme.text(name))
        for (name, (x, y)), shape in zip(places.items(), ("diamond", "square"), strict=False)
    ]
    return shot_map.shot_map(drawn, 330, over, min(x for x, _ in places.values()) - 3)
