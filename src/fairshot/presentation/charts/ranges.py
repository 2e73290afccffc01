"""A dot and a range on each of a few named rows."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme


def ranges(
    rows: pd.DataFrame, title: str, dots: str, bands: str, line_at: float | None = None, tick_format: str = ""
) -> go.Figure:
    """`rows` has `label`, `value`, `low` and `high`, and optionally the `id` that a click on a dot stands for."""
    place = np.arange(len(rows))
    chart = theme.figure(
        115 + 21 * len(rows),
        xaxis={"title": theme.text(title), "zeroline": False, "tickformat": tick_format},
        yaxis=theme.rows_axis([theme.text(label) for label in rows["label"]], showgrid=False),
    )
    if line_at is not None:
        grey = {"color": theme.GREY, "width": 1}
        chart.add_shape(type="line", x0=line_at, x1=line_at, y0=0, y1=1, yref="paper", line=grey)
    if rows["low"].notna().any():
        chart.add_scatter(
            x=[end for ends in zip(rows["low"], rows["high"], strict=True) for end in (*ends, None)],
            y=np.repeat(place, 3),
            mode="lines",
            name=bands,
            line={"color": theme.FAINT, "width": 7},
            hoverinfo="skip",
        )
    return chart.add_scatter(
        x=rows["value"],
        y=place,
        mode="markers",
        name=theme.text(dots),
        marker={"color": theme.BLUE, "size": 10},
        unselected={"marker": {"opacity": 1}},
        customdata=rows[["id"]].to_numpy().tolist() if "id" in rows else None,
        hovertemplate=f"%{{x:{tick_format or '.2f'}}}<extra></extra>",
    )
