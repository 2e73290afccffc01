"""Values on the whole pitch, which is attacked from left to right."""

from typing import Any

import numpy as np
import pandas as pd

from fairshot import pitch
from fairshot.presentation.charts import theme
from fairshot.presentation.charts.pitch_images import INK, LINES, PAPER, Picture, png, when_needed

Grid = tuple[tuple[float, ...], ...]  # along the pitch, then across it
# The box and its wings are zones of their own.
_BOX_Y = pitch.RIGHT_POST_Y - pitch.BOX_M
_SIX_Y = pitch.RIGHT_POST_Y - pitch.SIX_YARD_M
_ALONG = np.array([0, pitch.BOX_M, 34.5, 52.5, 70.5, pitch.LENGTH_M - pitch.BOX_M, pitch.LENGTH_M])
_ACROSS = np.array([0, _BOX_Y, _SIX_Y, pitch.WIDTH_M - _SIX_Y, pitch.WIDTH_M - _BOX_Y, pitch.WIDTH_M])


def where_added(actions: pd.DataFrame, decimals: int, stamp: str = "") -> Picture:
    """The sum of `value` over the actions that start in each zone."""
    placed = actions[["x", "y", "value"]].dropna(subset=["x", "y"])
    sums, *_ = np.histogram2d(placed["x"], placed["y"], (_ALONG, _ACROSS), weights=placed["value"])
    return _zones(tuple(map(tuple, sums)), decimals, stamp)


@when_needed
def threat_surface(values: list[list[float]], stamp: str = "") -> bytes:
    from matplotlib import colors

    grid = np.array(values)
    along, across = (
        np.linspace(0, size, zones + 1) for size, zones in zip((pitch.LENGTH_M, pitch.WIDTH_M), grid.shape, strict=True)
    )
    shade = colors.PowerNorm(0.4, 0, 1.6 * grid.max() or 1)
    return _drawn(100 * grid, shade(grid), along, across, "YlGnBu", "z.1f", 7.5, stamp)


@when_needed
def _zones(sums: Grid, decimals: int, stamp: str) -> bytes:
    from matplotlib import colors

    grid, scale = np.array(sums), colors.LinearSegmentedColormap.from_list("", [theme.ORANGE, "white", theme.BLUE])
    shade = 0.5 + 0.38 * grid / (np.abs(grid).max() or 1)
    return _drawn(grid, shade, _ALONG, _ACROSS, scale, f"+z.{decimals}f", 11, stamp)


def _drawn(
    numbers: np.ndarray,
    shade: np.ndarray,
    along: np.ndarray,
    across: np.ndarray,
    scale: Any,
    style: str,
    size: float,
    stamp: str,
) -> bytes:
    from matplotlib.figure import Figure
    from mplsoccer import Pitch

    figure = Figure(figsize=(6.4, 4.45), facecolor=PAPER)
    axes = figure.add_axes((0.005, 0.005, 0.99, 0.99))
    sizes = {"pitch_length": pitch.LENGTH_M, "pitch_width": pitch.WIDTH_M}
    Pitch("custom", pitch_color=PAPER, line_color=LINES, linewidth=1, line_zorder=2, goal_type="box", **sizes).draw(
        axes
    )
    axes.pcolormesh(along, across, shade.T, cmap=scale, vmin=0, vmax=1, edgecolors=PAPER, linewidth=0.5, zorder=1)
    for (i, j), number in np.ndenumerate(numbers):
        words = f"{number:{style}}"
        if float(words) or "+" not in style:
            ink = "white" if isinstance(scale, str) and shade[i, j] > 0.55 else INK
            axes.text(
                along[i : i + 2].mean(),
                across[j : j + 2].mean(),
                theme.text(words),
                ha="center",
                va="center",
                size=size,
                c=ink,
            )
    axes.text(pitch.LENGTH_M / 2, -1.2, "Attacking →", ha="center", va="top", size=9, color=INK)
    return png(figure, stamp)
