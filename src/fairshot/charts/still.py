"""Our Plotly figures as SVG, for reports, which carry no scripts and are read on phones.

It draws what the other modules of this package use: scatter and bar traces, vertical lines, and a second y axis.
"""

import html
import io
import re
import textwrap
import warnings
from typing import Any

import matplotlib
import numpy as np
import plotly.graph_objects as go
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fairshot.charts import theme

_LEGEND_LETTERS = 48  # that fit across the picture, beside two markers
_WIDTH_IN, _PX_PER_IN = 4.3, 115
_POINTS_PER_PX = 0.62
_MANY_POINTS = 300  # beyond this a picture of the points is smaller than the points
_LONGEST_LABEL, _MOST_TICKS_ACROSS = 34, 6
_SYMBOLS = {"circle": "o", "diamond": "D", "square": "s", "triangle-left": "<", "triangle-right": ">", "line-ns": "|"}

matplotlib.rcParams.update({"svg.fonttype": "none", "text.parse_math": False, "font.size": 8.5})


def svg(chart: go.Figure) -> bytes:
    layout = chart.layout
    figure = Figure(figsize=(_WIDTH_IN, (layout.height or 400) / _PX_PER_IN), layout="constrained")
    second = layout.yaxis2 if any(trace.yaxis == "y2" for trace in chart.data) else None
    if second and not second.overlaying:
        main, other = figure.subplots(
            2, sharex=True, height_ratios=[np.ptp(layout.yaxis.domain), np.ptp(second.domain)]
        )
    else:
        main = figure.subplots()
        other = main.twinx() if second else main
    for trace in chart.data:
        (_bars if trace.type == "bar" else _scatter)(other if trace.yaxis == "y2" else main, trace, layout)
    for shape in layout.shapes:
        main.axvline(shape.x0, color=_colour(shape.line.color), linewidth=0.8, zorder=1)  # over upright bars

    _axis(other if second and not second.overlaying else main, "x", layout.xaxis)
    _axis(main, "y", layout.yaxis)
    if second:
        _axis(other, "y", second)
    if layout.yaxis.scaleanchor:
        main.set_aspect("equal")
        (left, right), (bottom, top) = main.get_xlim(), main.get_ylim()
        figure.set_figheight(0.55 + _WIDTH_IN * abs(top - bottom) / abs(right - left))
    if layout.showlegend is not False and len(labels := main.get_legend_handles_labels()[1]) > 1:
        side_by_side = sum(sorted(map(len, labels))[-2:]) <= _LEGEND_LETTERS
        figure.legend(loc="outside upper center", ncols=1 + side_by_side, frameon=False)
    if layout.title.text:
        figure.supxlabel(_plain(layout.title.text), x=0.99, ha="right", size=7.5, color=theme.GREY)

    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's own fonts draw the text
        figure.savefig(image, format="svg", dpi=170, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return image.getvalue()


def _scatter(axes: Axes, trace: go.Scatter, layout: go.Layout) -> None:
    x, y, marker = _numbers(trace.x), _numbers(trace.y), trace.marker
    label = _plain(trace.name) if trace.name and trace.showlegend is not False else None
    if trace.fill:
        axes.fill(x, y, color=_colour(trace.fillcolor), linewidth=(trace.line.width or 1) * _POINTS_PER_PX, label=label)
        return
    colour = _colour(marker.color if isinstance(marker.color, str) else trace.line.color or marker.line.color)
    if "lines" in trace.mode:
        style = {"dot": ":", "dash": "--"}.get(trace.line.dash, "-")
        axes.plot(
            x,
            y,
            style,
            color=_colour(trace.line.color),
            linewidth=(trace.line.width or 2) * _POINTS_PER_PX,
            label=label,
        )
        label = None
    _error_bars(axes, trace, x, y, colour)
    if "markers" in trace.mode:
        symbol = marker.symbol or "circle"
        paint: dict[str, Any] = (
            {"facecolors": "none", "edgecolors": [colour]} if symbol.endswith("-open") else {"color": colour}
        )
        if marker.coloraxis:
            scale = colors.LinearSegmentedColormap.from_list("scale", layout.coloraxis.colorscale)
            paint = {
                "c": _numbers(marker.color),
                "cmap": scale.with_extremes(bad=theme.GREY),
                "vmin": 0,
                "vmax": 1,
                "plotnonfinite": True,
            }
        area = (np.asarray(6 if marker.size is None else marker.size, dtype=float) * _POINTS_PER_PX) ** 2
        shape = _SYMBOLS[symbol.removesuffix("-open")]
        axes.scatter(
            x,
            y,
            area,
            marker=shape,
            linewidths=0.6,
            alpha=marker.opacity,
            label=label,
            zorder=3,
            rasterized=len(x) > _MANY_POINTS or area.size > 1,
            **paint,
        )
    if "text" in trace.mode:
        _beside(axes, x, y, trace.text, np.ones(len(x)))


def _bars(axes: Axes, trace: go.Bar, layout: go.Layout) -> None:
    colour = [trace.marker.color] if isinstance(trace.marker.color, str) else list(trace.marker.color)
    if trace.orientation != "h":
        gaps = np.diff(np.unique(trace.x))  # without a width, Plotly fills most of the least gap
        axes.bar(trace.x, trace.y, trace.width or 0.9 * min(gaps, default=1), color=colour)
        return
    x, y = _numbers(trace.x), _numbers(trace.y)
    base = np.zeros(len(x)) if trace.base is None else _numbers(trace.base)
    axes.barh(y, x, left=base, color=colour, zorder=2)
    _error_bars(axes, trace, x, y, _colour(trace.error_x.color))
    if trace.text is not None:
        _beside(axes, base + x, y, trace.text, np.sign(x))


def _error_bars(axes: Axes, trace: Any, x: np.ndarray, y: np.ndarray, colour: Any) -> None:
    if (above := trace.error_x.array) is not None:
        below = above if trace.error_x.arrayminus is None else trace.error_x.arrayminus
        axes.hlines(y, x - _numbers(below), x + _numbers(above), color=colour, linewidth=1, zorder=2)


def _beside(axes: Axes, x: np.ndarray, y: np.ndarray, words: Any, sides: np.ndarray) -> None:
    for at, word, side in zip(zip(x, y, strict=True), words, sides, strict=True):
        axes.annotate(
            _plain(word),
            at,
            (5 * side, 0),
            textcoords="offset points",
            ha="right" if side < 0 else "left",
            va="center",
            size=7.5,
        )


def _axis(axes: Axes, which: str, wanted: Any) -> None:
    axis = axes.xaxis if which == "x" else axes.yaxis
    axes.spines[:].set_visible(False)
    axis.set_tick_params(length=0)
    if wanted.tickvals is not None:
        room = _LONGEST_LABEL if axes.figure.axes[1:] == [] else _LONGEST_LABEL * 2 // 3
        step = 2 if which == "x" and len(wanted.tickvals) > _MOST_TICKS_ACROSS else 1
        axis.set_ticks(
            _numbers(wanted.tickvals[::step]), [_shortened(_plain(word), room) for word in wanted.ticktext[::step]]
        )
    elif "%" in (wanted.tickformat or ""):
        axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
    if wanted.range is not None:
        (axes.set_xlim if which == "x" else axes.set_ylim)(*wanted.range)
    if wanted.side == "top":
        axes.xaxis.tick_top()
        axis.set_tick_params(length=0)
    if wanted.visible is False:
        axis.set_visible(False)
    elif wanted.showgrid is not False:
        axis.grid(color="#e6e9ed", linewidth=0.6)
        axes.set_axisbelow(True)
    axis.set_label_text(textwrap.fill(_plain(wanted.title.text or ""), 36))


def _shortened(words: str, room: int) -> str:
    return words if len(words) <= room else f"{words[: room - 5]}…{words[-4:]}"


def _plain(words: object) -> str:
    """Undoes `theme.text`. Our own tags go first, so that a name's are kept as text."""
    return "".join(filter(str.isprintable, html.unescape(re.sub(r"</?[bi]>", "", str(words)))))


def _numbers(values: Any) -> np.ndarray:
    return np.array(list(values), dtype=float)


def _colour(css: str | None) -> Any:
    if css and css.startswith("rgba"):
        red, green, blue, alpha = map(float, re.findall(r"[\d.]+", css))
        return red / 255, green / 255, blue / 255, alpha
    return css or theme.GREY
