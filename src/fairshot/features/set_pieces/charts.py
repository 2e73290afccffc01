"""Where set pieces came down, and where penalties went."""

import numpy as np
import pandas as pd

from fairshot import pitch
from fairshot.features.team_style.views import panels
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec

_POST_M, _BEYOND_M = pitch.GOAL_WIDTH_M / 2, 1.6


def deliveries(taken: pd.DataFrame, colour: str, from_x: float, lines: bool = False) -> Spec:
    """By who was first to the ball, and larger if a shot followed. One that fell short of `from_x` is at the edge."""
    taken = taken.dropna(subset=["end_x", "end_y"])
    taken = taken.assign(end_x=taken["end_x"].clip(lower=from_x + 1))
    looks = {"attack": Style(colour, "Attacker first"), "": Style(theme.GREY, "Short", "diamond")}
    looks |= dict.fromkeys(("defence", "nobody"), Style(theme.GREY, "Defender first, or nobody", hollow=True))
    styles, px = [looks[it] for it in taken["contact"]], np.where(taken["shots"] > 0, 12, 7)
    hover = list(map(theme.text, taken["words"]))
    layers = [marks.dots(taken["end_y"], taken["end_x"], styles, px, 0.8, id=taken["action_id"], hover=hover)]
    if lines:
        layers.insert(0, panels.lines_at_the_goal(taken["x"], taken["y"], taken["end_x"], taken["end_y"], theme.GREY))
    else:
        flags = np.unique(np.where(taken["y"] > pitch.CENTRE_Y, pitch.WIDTH_M - 0.5, 0.5))
        layers.append(marks.dots(flags, pitch.LENGTH_M - 0.5, Style(colour, shape="triangle-up"), 12))
    return panels.at_the_goal(layers, from_x, round(90 + 5.6 * (pitch.LENGTH_M - from_x)))


def goal_mouth(penalties: pd.DataFrame, colour: str) -> Spec:
    """As the taker sees it. A miss that went further is drawn at the edge."""
    aside = (pitch.CENTRE_Y - penalties["end_y"]).clip(-_POST_M - _BEYOND_M, _POST_M + _BEYOND_M)
    height = penalties["end_z"].clip(0, pitch.GOAL_HEIGHT_M + 0.8)
    # Those of one zone would hide each other.
    aside += 0.22 * penalties.groupby([aside.round(1), height.round(1)]).cumcount().map(
        lambda it: (it + 1) // 2 * (-1) ** it
    )
    styles = [
        Style(colour, "Scored") if it == 1 else Style(theme.GREY, "Not scored", hollow=True)
        for it in penalties["goal"].fillna(0)
    ]
    hover = marks.written("{} v {}", penalties["player"].fillna("Penalty"), penalties["opponent"].fillna(""))
    edge = _POST_M + _BEYOND_M + 0.3
    layers = [
        marks.line([-edge, edge], [0, 0], Style(theme.FAINT), 1),
        marks.line([-_POST_M, -_POST_M, _POST_M, _POST_M], [0, *[pitch.GOAL_HEIGHT_M] * 2, 0], Style(theme.GREY), 3),
        marks.dots(aside, height, styles, 12, 0.85, id=penalties["shot_id"], hover=hover),
    ]
    return theme.to_scale(layers, 230, (-edge, edge), (-0.3, pitch.GOAL_HEIGHT_M + 1.1))
