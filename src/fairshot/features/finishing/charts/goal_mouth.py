"""Shots on target where they reached the goal, as the shooter saw it."""

import numpy as np
import pandas as pd

from fairshot import pitch
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec

_POST_M = pitch.GOAL_WIDTH_M / 2
_NO_HEIGHT_M = -0.3
_ENDINGS = Style(theme.BLUE, "Saved", hollow=True), Style(theme.ORANGE, "Goal")


def goal_mouth(shots: pd.DataFrame, height: int = 260) -> Spec:
    """`shots` has `goal_y`, `end_z`, `xgot` and names. A shot without a height is drawn under the goal line."""
    frame_x = [_POST_M + 0.3, -_POST_M - 0.3, None, _POST_M, _POST_M, -_POST_M, -_POST_M]
    frame_y = [0, 0, None, 0, pitch.GOAL_HEIGHT_M, pitch.GOAL_HEIGHT_M, 0]
    layers = [marks.line(frame_x, frame_y, Style(theme.FAINT), 3)]
    for goal, style in enumerate(_ENDINGS):
        group = shots[shots["goal"] == goal]
        x, y = group["goal_y"] - pitch.CENTRE_Y, group["end_z"].clip(0, pitch.GOAL_HEIGHT_M).fillna(_NO_HEIGHT_M)
        who = [theme.text(", ".join(filter(pd.notna, names))) for names in group[["player", "team"]].to_numpy()]
        px, hover = np.maximum(17 * np.sqrt(group["xgot"]), 4), marks.written("xGOT {:.2f}", group["xgot"])
        layers.append(marks.dots(x, y, style, px, 0.8, heading=who, hover=hover))
    return theme.to_scale(layers, height, (_POST_M + 0.35, -_POST_M - 0.35), (-0.5, pitch.GOAL_HEIGHT_M + 0.3))
