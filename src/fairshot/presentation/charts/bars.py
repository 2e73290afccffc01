"""Named values as horizontal bars."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme


def bars(values: pd.Series, title: str, spread: pd.Series | None = None, tick_format: str = "") -> go.Figure:
    chart = theme.figure(
        90 + 25 * len(values),
        xaxis={"title": title, "tickformat": tick_format, "zerolinecolor": theme.GREY},
        yaxis=theme.rows_axis([theme.text(name) for name in values.index], showgrid=False),
        margin_t=8,
    )
    return chart.add_bar(
        x=values,
        y=list(range(len(values))),
        orientation="h",
        marker_color=np.where(values < 0, theme.ORANGE, theme.BLUE),
        error_x=None if spread is None else {"array": spread, "color": theme.GREY, "thickness": 1.5},
        hovertemplate="%{x:.2f}<extra></extra>",
    )
