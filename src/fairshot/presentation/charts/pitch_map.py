"""The whole pitch, attacked from left to right, and moves of the ball on it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from fairshot import pitch
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec

_CIRCLE_M, _STRIPES = 9.15, 14


def whole(layers: Sequence[Spec], height: int = 380, mown: bool = True) -> Spec:
    """Where zones are shaded it is not `mown`, or the stripes would pass for data."""
    across, up = (-2.5, pitch.LENGTH_M + 2.5), (-1, pitch.WIDTH_M + 1)
    return theme.to_scale([grass(mown=mown), lines(**whole_markings()), *layers], height, across, up)


def whole_markings() -> dict[str, list[Any]]:
    half, turns = markings(), np.linspace(0, 2 * np.pi, 40)
    along = np.array(half["y"], dtype=float)
    return {
        "x": [*along, *(pitch.LENGTH_M - along), *(pitch.LENGTH_M / 2 + _CIRCLE_M * np.cos(turns))],
        "y": [*half["x"], *half["x"], *(pitch.CENTRE_Y + _CIRCLE_M * np.sin(turns))],
    }


def svg_path(drawn: Mapping[str, Sequence[Any]], on_screen: Callable[[float, float], tuple[float, float]]) -> str:
    """Markings for a pitch that the browser draws."""
    path, pen = [], "M"
    for x, y in zip(drawn["x"], drawn["y"], strict=True):
        if x is not None and y is not None:
            path.append("{}{:.2f} {:.2f}".format(pen, *on_screen(x, y)))
        pen = "M" if y is None else "L"
    return "".join(path)


def arrows(x: Any, y: Any, end_x: Any, end_y: Any, colour: Any, px: Any = 1.5, **looks: Any) -> list[Spec]:
    """The shafts and the heads. `looks` are one value or one for each arrow, as are the colour and the width."""
    ends = {"x": np.round(x, 1), "y": np.round(y, 1), "x2": np.round(end_x, 1), "y2": np.round(end_y, 1)}
    angle = np.round(90 - np.degrees(pitch.bearing(x, y, end_x, end_y)))
    head = {"shape": "triangle", "angle": angle, "fill": colour, "strokeWidth": 0, "opacity": looks.get("opacity", 1)}
    return [
        marks.layer("rule", ends, stroke=colour, strokeWidth=px, **looks),
        marks.layer("point", {"x": ends["x2"], "y": ends["y2"]}, size=np.round(np.square(3 + 2.5 * px)), **head),
    ]


def grass(upright: bool = False, mown: bool = True) -> Spec:
    """Mown in stripes, and faint enough for a light page and a dark one. `upright` has the goal at the top."""
    count = _STRIPES if mown else 1
    edges = np.linspace(0, pitch.LENGTH_M, count + 1)
    along, across = "yx" if upright else "xy"
    stripes = {along: edges[:-1], f"{along}2": edges[1:], across: 0, f"{across}2": pitch.WIDTH_M}
    return marks.layer("rect", stripes, fill=theme.GRASS, opacity=np.resize([0.09, 0.14], count), clip=True)


def attacking_end() -> list[Spec]:
    """The layers under a chart that has the pitch's y as its x."""
    return [grass(upright=True), lines(**markings())]


def lines(x: Any, y: Any) -> Spec:
    return marks.line(x, y, Style(theme.CHALK), 1.3, clip=True)


def markings() -> dict[str, list[float | None]]:
    def box(depth_m: float, half_width_m: float) -> list[tuple[float, float]]:
        left, right, near = pitch.CENTRE_Y + half_width_m, pitch.CENTRE_Y - half_width_m, pitch.LENGTH_M - depth_m
        return [(left, pitch.LENGTH_M), (left, near), (right, near), (right, pitch.LENGTH_M)]

    def arc(radius_m: float, half_turn: float) -> list[tuple[float, float]]:
        turns, spot = np.linspace(-half_turn, half_turn, 20), pitch.LENGTH_M - pitch.PENALTY_SPOT_M
        return list(zip(pitch.CENTRE_Y + radius_m * np.sin(turns), spot - radius_m * np.cos(turns), strict=True))

    post = pitch.GOAL_WIDTH_M / 2
    lines = [
        [(0, pitch.LENGTH_M), (pitch.WIDTH_M, pitch.LENGTH_M)],
        *(box(depth, pitch.CENTRE_Y) for depth in (pitch.LENGTH_M / 2, pitch.LENGTH_M)),
        *(box(depth, post + depth) for depth in (pitch.BOX_M, pitch.SIX_YARD_M)),
        box(-1.8, post),
        arc(_CIRCLE_M, np.arccos((pitch.BOX_M - pitch.PENALTY_SPOT_M) / _CIRCLE_M)),
        arc(0.15, np.pi),
    ]
    points = [point for line in lines for point in (*line, (None, None))]
    return {"x": [across for across, _ in points], "y": [along for _, along in points]}
