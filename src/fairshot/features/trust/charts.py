"""A metric measured twice, and correlations with their intervals."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme

_MOST_POINTS = 1_500
_STYLES = ((theme.BLUE, "circle"), (theme.ORANGE, "square"))


def twice(points: pd.DataFrame, x_title: str, y_title: str) -> go.Figure:
    """`first` against `second`, with the line on which they would be equal."""
    drawn = points.sample(min(len(points), _MOST_POINTS), random_state=0)
    ends = [points[["first", "second"]].min(axis=None), points[["first", "second"]].max(axis=None)]
    axes = {
        "xaxis": {"title": theme.text(x_title), "zeroline": False},
        "yaxis": {"title": theme.text(y_title), "zeroline": False},
    }
    chart = theme.figure(360, showlegend=False, margin_t=8, **axes)
    chart.add_scatter(
        x=ends, y=ends, mode="lines", line={"color": theme.GREY, "dash": "dot", "width": 1}, hoverinfo="skip"
    )
    return chart.add_scatter(
        x=drawn["first"].round(4),
        y=drawn["second"].round(4),
        mode="markers",
        marker={"color": theme.BLUE, "size": 8 if len(drawn) < 150 else 5, "opacity": 0.55},
        text=drawn["label"].map(theme.text),
        hovertemplate="%{text}<br>%{x:.3g}, then %{y:.3g}<extra></extra>",
    )


def intervals(series: Mapping[str, pd.DataFrame], title: str, limits: tuple[float, float] | None = None) -> go.Figure:
    """One or two series of `value`, `low` and `high`, on the same index of names."""
    names = list(next(iter(series.values())).index)
    chart = theme.figure(
        110 + (14 + 11 * len(series)) * len(names),
        xaxis={"title": theme.text(title), "range": limits, "zerolinecolor": theme.GREY},
        yaxis=theme.rows_axis([theme.text(name) for name in names]),
        showlegend=len(series) > 1,
    )
    offsets = [0] if len(series) == 1 else [-0.17, 0.17]
    for (name, rows), offset, (colour, symbol) in zip(series.items(), offsets, _STYLES, strict=False):
        chart.add_scatter(
            x=rows["value"],
            y=np.arange(len(names)) + offset,
            mode="markers",
            name=name,
            marker={"color": colour, "symbol": symbol, "size": 8},
            error_x={"array": rows["high"] - rows["value"], "arrayminus": rows["value"] - rows["low"], "width": 0},
            hovertemplate="%{x:.2f}",
        )
    return chart
