"""Shots on target where they reached the goal, as the shooter saw it."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot import pitch
from fairshot.presentation.charts import theme

_POST_M = pitch.GOAL_WIDTH_M / 2
_NO_HEIGHT_M = -0.3


def goal_mouth(shots: pd.DataFrame, height: int = 260) -> go.Figure:
    """`shots` has `goal_y`, `end_z`, `xgot` and names. A shot without a height is drawn under the goal line."""
    chart = theme.figure(
        height,
        xaxis={"range": [_POST_M + 0.35, -_POST_M - 0.35], "visible": False, "constrain": "domain"},
        yaxis={"range": [-0.5, pitch.GOAL_HEIGHT_M + 0.3], "visible": False, "scaleanchor": "x", "constrain": "domain"},
        legend_itemsizing="constant",
    ).update_yaxes(constraintoward="top")
    chart.add_scatter(
        x=[_POST_M + 0.3, -_POST_M - 0.3, None, _POST_M, _POST_M, -_POST_M, -_POST_M],
        y=[0, 0, None, 0, pitch.GOAL_HEIGHT_M, pitch.GOAL_HEIGHT_M, 0],
        mode="lines",
        line={"color": theme.FAINT, "width": 3},
        hoverinfo="skip",
        showlegend=False,
    )
    for goal, name, colour, symbol in ((0, "Saved", theme.BLUE, "circle-open"), (1, "Goal", theme.ORANGE, "circle")):
        group = shots[shots["goal"] == goal]
        chart.add_scatter(
            x=group["goal_y"] - pitch.CENTRE_Y,
            y=group["end_z"].clip(0, pitch.GOAL_HEIGHT_M).fillna(_NO_HEIGHT_M),
            mode="markers",
            name=name,
            marker={
                "color": colour,
                "symbol": symbol,
                "size": np.maximum(17 * np.sqrt(group["xgot"]), 4),
                "opacity": 0.8,
            },
            hoverinfo="text",
            hovertext=[
                "<br>".join(
                    [
                        *(theme.text(word) for word in (shot.player, shot.team) if pd.notna(word)),
                        f"xGOT {shot.xgot:.2f}",
                    ]
                )
                for shot in group.itertuples()
            ],
        )
    return chart
