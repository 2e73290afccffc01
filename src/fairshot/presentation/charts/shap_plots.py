"""SHAP values as pictures. Their labels arrive ready to show."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import expit

from fairshot.presentation.charts import theme

_ROW_PX = 25


def beeswarm(shap: pd.DataFrame, values: pd.DataFrame, described: pd.DataFrame) -> go.Figure:
    """A dot per shot and feature, coloured by the rank of its value. Categories have no rank, and are grey."""
    chart = theme.figure(
        110 + _ROW_PX * shap.shape[1],
        xaxis={"title": "Effect on the shot (SHAP, log-odds)", "zerolinecolor": theme.FAINT},
        yaxis=theme.rows_axis([theme.text(name) for name in shap], showgrid=False),
        showlegend=False,
        coloraxis={
            "colorscale": [theme.BLUE, "#b9b3a8", theme.ORANGE],
            "cmin": 0,
            "cmax": 1,
            "colorbar": {
                "tickvals": [0.03, 0.97],
                "ticktext": ["Low", "High"],
                "thickness": 8,
                "len": 0.5,
                "title": "Value",
            },
        },
    )
    for row, name in enumerate(shap):
        numeric = pd.api.types.is_numeric_dtype(values[name])
        rank = (values[name].rank(method="dense") - 1) / max(values[name].nunique() - 1, 1) if numeric else None
        chart.add_scatter(
            x=shap[name].round(3),
            y=row + _swarm(shap[name]),
            mode="markers",
            marker={"size": 4, "opacity": 0.7}
            | ({"color": theme.GREY} if rank is None else {"color": rank.round(2), "coloraxis": "coloraxis"}),
            text=described[name].map(theme.text),
            hovertemplate="%{text}: %{x:.2f}<extra></extra>",
        )
    return chart


def waterfall(base: float, steps: pd.Series, unit: str = "xG") -> go.Figure:
    """From a typical shot to this one. The axis is in log-odds, where the steps add up, and is labelled in xG."""
    reached = base + steps.cumsum()
    room = 0.25 * np.ptp([base, *reached]) + 0.1  # for the numbers beside the bars
    low, high = min(base, reached.min()) - room, max(base, reached.max()) + room
    marks = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.85, 0.95, 0.99])
    marks = marks[(marks > expit(low)) & (marks < expit(high))]
    marks = marks[:: 1 + len(marks) // 5]  # more would be turned on their sides on a phone
    rows = ["<b>A typical shot</b>", *map(theme.text, steps.index), "<b>This shot</b>"]
    chart = theme.figure(
        100 + 28 * len(rows),
        xaxis={
            "title": f"{unit}, on the log-odds scale",
            "range": [low, high],
            "tickvals": np.log(marks / (1 - marks)),
            "ticktext": [f"{mark:g}" for mark in marks],
            "showgrid": True,
            "zeroline": False,
        },
        yaxis=theme.rows_axis(rows, showgrid=False),
        showlegend=False,
        margin_t=10,
    )
    chart.add_bar(
        x=steps,
        base=reached - steps,
        y=list(range(1, len(steps) + 1)),
        orientation="h",
        marker_color=np.where(steps > 0, theme.BLUE, theme.ORANGE),
        text=[theme.text(f"{step:+.2f}") for step in steps],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    ends = np.array([base, reached.iloc[-1]])
    return chart.add_scatter(
        x=ends,
        y=[0, len(rows) - 1],
        mode="markers+text",
        marker={"symbol": "diamond", "size": 12, "color": theme.GREY},
        text=[f"<b>{xg:.2f}</b>" if xg >= 0.01 else f"<b>{xg:.3f}</b>" for xg in expit(ends)],
        textposition=["middle left" if end > (low + high) / 2 else "middle right" for end in ends],
        hoverinfo="skip",
    )


def _swarm(values: pd.Series) -> pd.Series:
    """Vertical offsets that stack dots of similar value, alternately above and below the row."""
    place = values.groupby((values / (np.ptp(values) / 60 + 1e-9)).round()).cumcount()
    offset = (place + 1) // 2 * (1 - 2 * (place % 2))
    return (0.4 * offset / max(offset.abs().max(), 6)).round(3)
