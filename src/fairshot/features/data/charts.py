"""A sheet's shots on the whole pitch, so that wrong coordinates are plain to see."""

import pandas as pd

from fairshot import pitch
from fairshot.presentation.charts import marks, shot_map, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec


def sheet_preview(shots: pd.DataFrame) -> Spec:
    drawn = shots.dropna(subset=["x", "y"])[: shot_map.MOST_SHOTS]
    penalties = drawn[drawn["situation"] == "penalty"]
    nearest = min(pitch.LENGTH_M / 2, drawn["x"].min()) - 2
    corners = {"x": [pitch.WIDTH_M - 1, 1], "y": nearest + 5}
    over = [
        marks.dots(penalties["y"], penalties["x"], Style(theme.ORANGE, "Penalty", "square", hollow=True), 14),
        marks.words(corners, ["Attacker's left", "Attacker's right"], align=["left", "right"]),
    ]
    return shot_map.shot_map(drawn, 340 if drawn["x"].min() > pitch.LENGTH_M / 2 else 560, over, nearest)
