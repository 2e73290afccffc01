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
    shots = shots.sort_values("goal", kind="stable")
    x, y = shots["goal_y"] - pitch.CENTRE_Y, shots["end_z"].clip(0, pitch.GOAL_HEIGHT_M).fillna(_NO_HEIGHT_M)
    who = [theme.text(", ".join(filter(pd.notna, names))) for names in shots[["player", "team"]].to_numpy()]
    px, hover = np.maximum(17 * np.sqrt(shots["xgot"]), 4), marks.written("Post-shot xG {:.2f}", shots["xgot"])
    styles = [_ENDINGS[int(goal)] for goal in shots["goal"]]
    layers.append(marks.dots(x, y, styles, px, 0.8, heading=who, hover=hover, id=shots.get("shot_id")))
    return theme.to_scale(layers, height, (_POST_M + 0.35, -_POST_M - 0.35), (-0.5, pitch.GOAL_HEIGHT_M + 0.3))
