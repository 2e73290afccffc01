"""Curves: several side by side, or one with its band."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme

_COLOURS = (theme.BLUE, theme.ORANGE, "#009e73", "#cc79a7", "#56b4e9", theme.GREY)
_SYMBOLS = ("circle", "square", "diamond", "triangle-left", "triangle-right", "circle-open")
MOST_LINES = len(_COLOURS)


def lines(
    curves: Mapping[str, pd.Series],
    x_title: str,
    y_title: str,
    tick_formats: tuple[str, str] = ("", ""),
    dots: bool = False,
    guide: tuple[str, pd.Series] | None = None,
    band: tuple[pd.Series, pd.Series] | None = None,
    **x_axis: Any,
) -> go.Figure:
    """Each series has its x as its index. `guide` is a named dotted line to compare with."""
    chart = theme.figure(
        360,
        xaxis={"title": theme.text(x_title), "tickformat": tick_formats[0], "zeroline": False, **x_axis},
        yaxis={"title": theme.text(y_title), "tickformat": tick_formats[1], "zeroline": False},
        showlegend=len(curves) + bool(guide) + bool(band) > 1,
    )
    if band:
        low, high = band
        edge = {"color": theme.PALE_BLUE, "width": 1}
        x, y = [*high.index, *low.index[::-1]], [*high, *low.iloc[::-1]]
        chart.add_scatter(
            x=x,
            y=y,
            mode="lines",
            name="95% band",
            fill="toself",
            fillcolor=theme.PALE_BLUE,
            line=edge,
            hoverinfo="skip",
        )
    if guide:
        dotted = {"color": theme.GREY, "dash": "dot", "width": 1}
        chart.add_scatter(x=guide[1].index, y=guide[1], mode="lines", name=guide[0], line=dotted, hoverinfo="skip")
    for (name, curve), colour, symbol in zip(curves.items(), _COLOURS, _SYMBOLS, strict=False):
        chart.add_scatter(
            x=curve.index,
            y=curve,
            mode="lines+markers" if dots else "lines",
            name=theme.text(name),
            line={"color": colour, "width": 2},
            marker={"symbol": symbol, "size": 7},
            hovertemplate=f"%{{x:{tick_formats[0] or '.3g'}}}, %{{y:{tick_formats[1] or '.4g'}}}",
        )
    return chart


def cloud(x: pd.Series, y: pd.Series, x_title: str, y_title: str) -> go.Figure:
    chart = theme.figure(
        360,
        xaxis={"title": theme.text(x_title), "zeroline": False},
        yaxis={"title": y_title, "zerolinecolor": theme.FAINT},
    )
    marker = {"color": theme.BLUE, "size": 4, "opacity": 0.45}
    return chart.add_scatter(
        x=x.round(2), y=y.round(3), mode="markers", marker=marker, hovertemplate="%{x}: %{y:.2f}<extra></extra>"
    )
