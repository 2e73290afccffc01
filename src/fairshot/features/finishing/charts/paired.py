"""Two values for each row of a list, side by side."""

import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme


def paired_dots(values: pd.DataFrame, title: str, row_px: int = 30) -> go.Figure:
    """`values` has the rows' names as its index, and two columns named as the legend should name them."""
    places = list(range(len(values)))
    chart = theme.figure(
        120 + row_px * len(values),
        xaxis={"title": title, "zeroline": False, "rangemode": "tozero"},
        yaxis=theme.rows_axis([theme.text(name) for name in values.index], showgrid=False),
    )
    chart.add_shape(type="line", x0=0, x1=0, y0=0, y1=1, yref="paper", line={"color": theme.GREY, "width": 1})
    chart.add_scatter(
        x=[end for pair in values.to_numpy() for end in (*pair, None)],
        y=[place for place in places for _ in range(3)],
        mode="lines",
        line={"color": theme.FAINT, "width": 1.5},
        hoverinfo="skip",
        showlegend=False,
    )
    for (name, column), colour, symbol in zip(
        values.items(), (theme.BLUE, theme.ORANGE), ("circle", "square"), strict=True
    ):
        marker = {"color": colour, "symbol": symbol, "size": 9}
        chart.add_scatter(x=column, y=places, mode="markers", name=name, marker=marker, hovertemplate="%{x:.2f}")
    return chart
