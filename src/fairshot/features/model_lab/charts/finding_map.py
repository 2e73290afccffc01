"""A finding of the stress test on the pitch, among the real shots behind it."""

import pandas as pd
import plotly.graph_objects as go

from fairshot import pitch
from fairshot.presentation.charts import shot_map, theme

_MOST_SHOTS = 60


def finding_map(behind: pd.DataFrame, marks: dict[str, tuple[float, float]]) -> go.Figure:
    drawn = behind.sample(min(len(behind), _MOST_SHOTS), random_state=0).drop(columns="xg")
    chart = shot_map.shot_map(drawn, height=330)
    for (name, (x, y)), symbol in zip(marks.items(), ("diamond", "square-open"), strict=False):
        marker = {"symbol": symbol, "size": 13, "color": theme.ORANGE, "line": {"width": 2}}
        chart.add_scatter(x=[y], y=[x], mode="markers", name=name, marker=marker, hoverinfo="name")
    nearest = min(chart.layout.yaxis.range[0], *(x - 3 for x, _ in marks.values()))
    return chart.update_yaxes(range=[nearest, pitch.LENGTH_M + 2.5])
