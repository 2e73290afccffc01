"""Our Plotly figures as SVG, for reports, which carry no scripts and are read on phones.

It draws what `drawable.py` lists, and refuses the rest.
"""

import html
import io
import re
import textwrap
import warnings
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from matplotlib import cm, colors, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import blended_transform_factory

from fairshot.presentation.charts import drawable, theme
from fairshot.presentation.charts.drawable import DASHES, SYMBOLS, refuse_if
from fairshot.presentation.typography import isolated

_LEGEND_LETTERS = 48  # that fit across the picture, beside two markers
_WIDTH_IN, _PX_PER_IN = 4.3, 115
_POINTS_PER_PX = 0.62
_MANY_POINTS = 300  # beyond this a picture of the points is smaller than the points
_CLOSING_NUMBER = re.compile(r" \(?[-+]?\d[\d.,]{0,9}\D{0,5}$")  # which a shortened label keeps whole
_LONGEST_LABEL, _MOST_TICKS_ACROSS = 34, 6

matplotlib.rcParams.update({"svg.fonttype": "none", "text.parse_math": False, "font.size": 8.5})


def svg(chart: go.Figure) -> bytes:
    figure, image = redrawn(chart), io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's own fonts draw the text
        figure.savefig(image, format="svg", dpi=170, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return image.getvalue()


def redrawn(chart: go.Figure) -> Figure:
    drawable.check(chart)
    layout = chart.layout
    figure = Figure(figsize=(_WIDTH_IN, (layout.height or 400) / _PX_PER_IN), layout="constrained")
    second = layout.yaxis2 if any(trace.yaxis == "y2" for trace in chart.data) else None
    if second and not second.overlaying:
        below = bool(second.domain and layout.yaxis.domain and second.domain[1] <= layout.yaxis.domain[0])
        refuse_if(not below, "a second panel that is not below the first")
        main, other = figure.subplots(
            2, sharex=True, height_ratios=[np.ptp(layout.yaxis.domain), np.ptp(second.domain)]
        )
    else:
        main = figure.subplots()
        other = main.twinx() if second else main
    bars = [trace.yaxis or "y" for trace in chart.data if trace.type == "bar"]
    refuse_if(len(bars) > len(set(bars)), "two sets of bars on one axis")
    for trace in chart.data:
        draw = {"scatter": _scatter, "bar": _bars, "heatmap": _heat_map}[trace.type]
        draw(other if trace.yaxis == "y2" else main, trace, layout)
    for shape in layout.shapes:
        _line(main, shape)
    for annotation in layout.annotations:
        _annotation(main, annotation)

    room = _LONGEST_LABEL * 2 // 3 if second else _LONGEST_LABEL
    _axis(other if second and not second.overlaying else main, "x", layout.xaxis, room)
    _axis(main, "y", layout.yaxis, room)
    if second:
        _axis(other, "y", second, room)
    if layout.yaxis.scaleanchor:
        main.set_aspect("equal")
        (left, right), (bottom, top) = main.get_xlim(), main.get_ylim()
        figure.set_figheight(0.55 + _WIDTH_IN * abs(top - bottom) / abs(right - left))
    if any(trace.type == "scatter" and trace.marker.coloraxis for trace in chart.data):
        _colour_bar(main, _shared_scale(layout), layout.coloraxis.colorbar)
    _legend(figure, layout)
    if layout.title.text:
        figure.supxlabel(_plain(layout.title.text), x=0.99, ha="right", size=7.5, color=theme.GREY)
    return figure


def _scatter(axes: Axes, trace: go.Scatter, layout: go.Layout) -> None:
    x, y = _numbers(trace.x), _numbers(trace.y)
    if trace.fill:
        refuse_if(trace.mode != "lines" or not trace.fillcolor, "a filled shape with markers, or without a colour")
        edge = _stroke(trace.line)
        axes.fill(x, y, facecolor=_colour(trace.fillcolor), edgecolor=edge.pop("color"), label=_label(trace), **edge)
        return
    if "lines" in trace.mode:
        axes.plot(x, y, label=_label(trace), **_stroke(trace.line))
    if "markers" in trace.mode:
        _markers(axes, trace, x, y, layout)
    _error_bars(axes, trace, x, y)
    if "text" in trace.mode:
        refuse_if(trace.textposition is None, "text on a dot without its side")
        _beside(axes, x, y, trace.text, np.where(np.broadcast_to(trace.textposition, len(x)) == "middle left", -1, 1))


def _markers(axes: Axes, trace: go.Scatter, x: np.ndarray, y: np.ndarray, layout: go.Layout) -> None:
    marker, symbol = trace.marker, trace.marker.symbol or "circle"
    refuse_if(not isinstance(symbol, str), "a symbol for each dot")
    paint: dict[str, Any]
    if marker.coloraxis:
        scale = _shared_scale(layout)
        paint = {"c": _numbers(marker.color), "cmap": scale.cmap, "norm": scale.norm, "plotnonfinite": True}
    else:
        colour = _colour(trace.line.color or marker.line.color if marker.color is None else marker.color)
        hollow = symbol.endswith("-open")
        edge = colour if hollow or not marker.line.color else _colour(marker.line.color)
        paint = (
            {"color": edge}
            if symbol == "line-ns"
            else {"facecolors": "none" if hollow else [colour], "edgecolors": [edge]}
        )
    area = (np.asarray(6 if marker.size is None else marker.size, dtype=float) * _POINTS_PER_PX) ** 2
    axes.scatter(
        x,
        y,
        area,
        marker=SYMBOLS[symbol.removesuffix("-open")],
        linewidths=(marker.line.width or 1) * _POINTS_PER_PX,
        alpha=marker.opacity,
        label=None if "lines" in trace.mode else _label(trace),
        zorder=3,
        rasterized=len(x) > _MANY_POINTS or area.size > 1,
        **paint,
    )


def _bars(axes: Axes, trace: go.Bar, layout: go.Layout) -> None:
    x, y, lying = _numbers(trace.x), _numbers(trace.y), trace.orientation == "h"
    base = np.zeros(len(x)) if trace.base is None else _numbers(np.broadcast_to(trace.base, len(x)))
    gaps = np.diff(np.unique(y if lying else x))  # without a width, Plotly fills most of the least gap
    width = (1 - (0.2 if layout.bargap is None else layout.bargap)) * min(gaps, default=1)
    width = width if trace.width is None else trace.width
    looks: dict[str, Any] = {"color": list(map(_colour, np.atleast_1d(trace.marker.color))), "label": _label(trace)}
    if not lying:
        refuse_if(trace.text is not None or trace.error_x.array is not None, "text or whiskers on upright bars")
        axes.bar(x, y, width, base, **looks)
        return
    axes.barh(y, x, width, base, zorder=2, **looks)
    _error_bars(axes, trace, base + x, y)
    if trace.text is not None:
        _beside(axes, base + x, y, trace.text, np.where(x < 0, -1, 1))


def _heat_map(axes: Axes, trace: go.Heatmap, _: go.Layout) -> None:
    """`x` and `y` are the cells' middles, their edges or their names. The first row is at the bottom."""
    z = np.array(trace.z, dtype=float)
    edges = []
    for given, cells, axis in ((trace.x, z.shape[1], axes.xaxis), (trace.y, z.shape[0], axes.yaxis)):
        named = given is not None and isinstance(given[0], str)
        at = np.arange(cells, dtype=float) if named or given is None else _numbers(given)
        if named:
            axis.set_ticks(at, list(map(_plain, given)))
        if len(at) == cells:
            half = np.diff(at) / 2 if cells > 1 else np.array([0.5])
            at = np.r_[at[0] - half[0], at[:-1] + half[: cells - 1], at[-1] + half[-1]]
        edges.append(at)
    scale = _scale(trace.colorscale, trace.zmin, trace.zmax)
    shades = scale.get_cmap().with_extremes(bad="none")
    scale = axes.pcolormesh(*edges, z, cmap=shades, vmin=trace.zmin, vmax=trace.zmax)
    for (row, column), words in np.ndenumerate(np.array(trace.text if trace.texttemplate else [[]], dtype=object)):
        dark = np.mean(scale.to_rgba(z[row, column])[:3]) < 0.45
        middle = edges[0][column : column + 2].mean(), edges[1][row : row + 2].mean()
        axes.text(*middle, _plain(words), ha="center", va="center", size=7.5, color="white" if dark else "black")
    if trace.showscale is not False:
        _colour_bar(axes, scale, trace.colorbar)


def _line(axes: Axes, shape: go.layout.Shape) -> None:
    looks: dict[str, Any] = _stroke(shape.line) | {"zorder": 1.5}  # over upright bars
    across, upright = shape.xref not in (None, "x"), shape.yref not in (None, "y")
    if upright:
        refuse_if(across or shape.x0 != shape.x1, "a slanting line on the paper")
        axes.axvline(shape.x0, shape.y0, shape.y1, **looks)
    elif across:
        refuse_if(shape.y0 != shape.y1, "a slanting line on the paper")
        axes.axhline(shape.y0, shape.x0, shape.x1, **looks)
    else:
        axes.plot(_numbers([shape.x0, shape.x1]), _numbers([shape.y0, shape.y1]), **looks)


def _annotation(axes: Axes, note: go.layout.Annotation) -> None:
    x, y = (axes.transData if to in (None, "x", "y") else axes.transAxes for to in (note.xref, note.yref))
    axes.text(
        note.x,
        note.y,
        _plain(note.text),
        transform=blended_transform_factory(x, y),
        ha=note.xanchor or "center",
        va=(note.yanchor or "middle").replace("middle", "center"),
        color=_colour(note.font.color or "black"),
    )


def _error_bars(axes: Axes, trace: Any, x: np.ndarray, y: np.ndarray) -> None:
    if (above := trace.error_x.array) is not None:
        below = above if trace.error_x.arrayminus is None else trace.error_x.arrayminus
        colour = _colour(trace.error_x.color or trace.marker.color)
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


def _axis(axes: Axes, which: str, wanted: Any, room: int) -> None:
    axis = axes.xaxis if which == "x" else axes.yaxis
    axes.spines[:].set_visible(False)
    if wanted.rangemode:
        axes.update_datalim([(0, 0)], updatex=which == "x", updatey=which == "y")
        axes.autoscale_view()
    _ticks(axis, wanted, room)
    if wanted.range is not None:
        (axes.set_xlim if which == "x" else axes.set_ylim)(*wanted.range)
    if wanted.side == "top":
        axes.xaxis.tick_top()
    axis.set_tick_params(length=0)
    axis.set_label_text(isolated(textwrap.fill(_plain(wanted.title.text or ""), 36)))
    if wanted.visible is False:
        axis.set_visible(False)
        return
    if wanted.showgrid is not False:
        axis.grid(color="#e6e9ed", linewidth=0.6)
        axes.set_axisbelow(True)
    low, high = sorted(axis.get_view_interval())
    if wanted.zeroline is not False and low < 0 < high:
        zero = axes.axvline if which == "x" else axes.axhline
        zero(0, color=_colour(wanted.zerolinecolor or theme.FAINT), linewidth=0.7, zorder=0.9)


def _ticks(axis: Any, wanted: Any, room: int) -> None:
    if wanted.tickvals is not None:
        refuse_if(wanted.ticktext is None and len(wanted.tickvals) > 0, "ticks without their text")
        low, high = sorted(wanted.range or (-np.inf, np.inf))
        ticks = [it for it in zip(wanted.tickvals, wanted.ticktext or (), strict=True) if low <= it[0] <= high]
        ticks = ticks[:: 2 if axis.axis_name == "x" and len(ticks) > _MOST_TICKS_ACROSS else 1]
        axis.set_ticks([at for at, _ in ticks], [_plain(words, room) for _, words in ticks])
        return
    if wanted.dtick:
        axis.set_major_locator(ticker.MultipleLocator(wanted.dtick))
    elif wanted.nticks or wanted.tickformat:
        axis.set_major_locator(ticker.MaxNLocator(wanted.nticks or 6, steps=[1, 2, 5, 10]))
    if wanted.tickformat:
        axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: _tick(value, wanted.tickformat)))


def _tick(value: float, style: str) -> str:
    """With more decimals where the style's would put 2% at 1.5%."""
    number, unit = (100 * value, "%") if style.endswith("%") else (value, "")
    decimals = next((it for it in range(int(style[1]), 8) if abs(round(number, it) - number) < 1e-9), 8)
    return f"{number:z.{decimals}f}{unit}"


def _legend(figure: Figure, layout: go.Layout) -> None:
    labels = [label for axes in figure.axes for label in axes.get_legend_handles_labels()[1]]
    if layout.showlegend is not False and len(labels) > (0 if layout.showlegend else 1):
        side_by_side = sum(sorted(map(len, labels))[-2:]) <= _LEGEND_LETTERS
        figure.legend(loc="outside upper center", ncols=1 + side_by_side, frameon=False)


def _shared_scale(layout: go.Layout) -> cm.ScalarMappable:
    axis = layout.coloraxis
    refuse_if(None in (axis.colorscale, axis.cmin, axis.cmax), "a colour axis without its colours and both its ends")
    return _scale(axis.colorscale, axis.cmin, axis.cmax)


def _scale(stops: Any, least: float | None, most: float | None) -> cm.ScalarMappable:
    shades = colors.LinearSegmentedColormap.from_list("scale", [(at, _colour(css)) for at, css in stops])
    return cm.ScalarMappable(colors.Normalize(least, most), shades.with_extremes(bad=theme.GREY))


def _colour_bar(axes: Axes, scale: cm.ScalarMappable, wanted: Any) -> None:
    bar = axes.figure.colorbar(scale, ax=axes, shrink=0.5, aspect=25, pad=0.02)
    bar.ax.spines[:].set_visible(False)
    bar.ax.set_title(_plain(wanted.title.text or ""), size=7.5)
    if wanted.tickvals is not None:
        bar.set_ticks(wanted.tickvals, labels=list(map(_plain, wanted.ticktext)))


def _label(trace: Any) -> str | None:
    """Matplotlib keeps a name that starts with an underscore out of the legend."""
    return re.sub("^_", " _", _plain(trace.name)) if trace.name and trace.showlegend is not False else None


def _stroke(line: Any) -> dict[str, Any]:
    width = 2 if line.width is None else line.width
    return {
        "color": _colour(line.color),
        "linewidth": width * _POINTS_PER_PX,
        "linestyle": DASHES[line.dash or "solid"],
    }


def _plain(words: object, room: int | None = None) -> str:
    """Undoes `theme.text`, and shortens to `room`. Our own tags go first, so that a name's are kept as text."""
    plain = "".join(filter(str.isprintable, html.unescape(re.sub(r"</?[bi]>", "", str(words)))))
    if room and len(plain) > room:
        end = number[0] if (number := _CLOSING_NUMBER.search(plain)) else plain[-4:]
        plain = f"{plain[: room - len(end) - 1]}…{end}"
    return isolated(plain)


def _numbers(values: Any) -> np.ndarray:
    given = pd.Series(list(values), dtype=object)
    kind = pd.api.types.infer_dtype(given.dropna())
    refuse_if(kind not in ("empty", "integer", "floating", "mixed-integer-float"), f"an axis of {kind} values")
    return np.array(given.where(given.notna(), np.nan), dtype=float)


def _colour(css: Any) -> Any:
    refuse_if(not isinstance(css, str | None), "a colour for each dot, without a colour axis")
    if css and css.startswith("rgb"):
        red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", css))
        return red / 255, green / 255, blue / 255, *alpha
    return css or theme.GREY
