"""The end that is attacked, seen from behind the attacker."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairshot import pitch
from fairshot.presentation.charts import marks, pitch_map, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec


def moves(shots: pd.DataFrame, colour: str) -> Spec:
    """Shots as large as their `xg`, each at the end of a line from `from_x` and `from_y`. A click picks one."""
    shots = shots.dropna(subset=["x", "y"]).assign(x=lambda it: it["x"].clip(lower=pitch.LENGTH_M / 2 + 1))
    styles = [Style(colour, hollow=it != "success") for it in shots["result"]]
    px = np.maximum(24 * np.sqrt(shots["xg"].fillna(0)), 5)
    dots = marks.dots(shots["y"], shots["x"], styles, px, 0.9, id=shots["action_id"], hover=shots["words"])
    led = shots.dropna(subset=["from_x", "from_y"])
    return drawn([lines(led["from_x"], led["from_y"], led["x"], led["y"], colour), dots], pitch.LENGTH_M / 2, 330)


def lines(x: pd.Series, y: pd.Series, end_x: pd.Series, end_y: pd.Series, colour: str) -> Spec:
    return marks.layer("rule", {"x": y, "y": x, "x2": end_y, "y2": end_x}, stroke=colour, opacity=0.3, clip=True)


def drawn(layers: Sequence[Spec], from_x: float, height: int) -> Spec:
    """The layers have the pitch's y as their x."""
    return theme.to_scale(
        [*pitch_map.attacking_end(), *layers], height, (pitch.WIDTH_M + 1, -1), (from_x, pitch.LENGTH_M + 2.5)
    )
