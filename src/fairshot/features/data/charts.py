"""A sheet's shots on the whole pitch, so that wrong coordinates are plain to see."""

import pandas as pd
import plotly.graph_objects as go

from fairshot import pitch
from fairshot.presentation.charts import shot_map, theme


def sheet_preview(shots: pd.DataFrame) -> go.Figure:
    drawn = shots.dropna(subset=["x", "y"])[: shot_map.MOST_SHOTS]
    chart = shot_map.shot_map(drawn, height=340 if drawn["x"].min() > pitch.LENGTH_M / 2 else 560)
    penalties = drawn[drawn["situation"] == "penalty"]
    marker = {"symbol": "square-open", "size": 14, "color": theme.ORANGE}
    chart.add_scatter(
        x=penalties["y"], y=penalties["x"], mode="markers", name="Penalty", marker=marker, hoverinfo="skip"
    )
    nearest = min(pitch.LENGTH_M / 2, drawn["x"].min()) - 2
    for across, side, anchor in ((pitch.WIDTH_M - 1, "Attacker's left", "left"), (1, "Attacker's right", "right")):
        chart.add_annotation(x=across, y=nearest + 5, text=side, xanchor=anchor, showarrow=False, font_color=theme.GREY)
    return chart.update_yaxes(range=[nearest, pitch.LENGTH_M + 2.5])
