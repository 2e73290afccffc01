"""A player's percentiles as an mplsoccer pizza."""

import textwrap
from collections.abc import Sequence

from fairshot.presentation.charts import theme
from fairshot.presentation.charts.pitch_images import INK, LINES, PAPER, png, when_needed
from fairshot.presentation.typography import typeset


@when_needed
def pizza(
    title: str, names: Sequence[str], percentiles: Sequence[float], defensive: Sequence[bool], stamp: str
) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch
    from mplsoccer import PyPizza

    figure = Figure(figsize=(6.4, 7), facecolor=PAPER)
    axes = figure.add_axes((0.13, 0.11, 0.74, 0.72), projection="polar", facecolor=PAPER)
    colours = [theme.ORANGE if flag else theme.BLUE for flag in defensive]
    labels = [textwrap.fill(name, 13, max_lines=3) for name in names]
    baker = PyPizza(
        labels,
        background_color=PAPER,
        straight_line_color=PAPER,
        last_circle_color=LINES,
        last_circle_lw=1,
        other_circle_color=LINES,
        other_circle_lw=0.5,
        inner_circle_size=12,
    )
    baker.make_pizza(
        [round(percentile) for percentile in percentiles],
        ax=axes,
        param_location=116,
        slice_colors=colours,
        kwargs_slices={"edgecolor": PAPER, "linewidth": 1.5, "zorder": 2},
        kwargs_params={"color": INK, "fontsize": 10.5, "va": "center", "parse_math": False},
        kwargs_values={
            "color": INK,
            "fontsize": 10.5,
            "zorder": 3,
            "bbox": {"facecolor": "white", "edgecolor": LINES, "boxstyle": "round,pad=0.2"},
        },
    )
    figure.text(
        0.5,
        0.96,
        typeset(textwrap.fill(title, 62, max_lines=2)),
        ha="center",
        va="top",
        color=INK,
        size=11,
        parse_math=False,
    )
    keys = [Patch(color=theme.ORANGE, label="Defensive"), Patch(color=theme.BLUE, label="Attacking")]
    figure.legend(handles=keys, loc="lower left", ncols=2, frameon=False, labelcolor=INK, fontsize=9)
    return png(figure, stamp)
