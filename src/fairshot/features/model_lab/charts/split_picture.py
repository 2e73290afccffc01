"""Which shots each round of a split learns from, and which it scores."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from fairshot.presentation.charts import theme
from fairshot.stats.splits import Round

_MOST_MARKS = 160


def split_picture(rounds: Sequence[Round], order: np.ndarray, title: str) -> go.Figure:
    """A row for each round, and a mark for each of some shots, evenly spaced along `order`."""
    shown = order[np.unique(np.linspace(0, len(order) - 1, _MOST_MARKS).astype(int))]
    chart = theme.figure(
        115 + 26 * len(rounds),
        xaxis={"title": title, "tickvals": [], "ticktext": [], "showgrid": False, "zeroline": False},
        yaxis=theme.rows_axis([theme.text(turn.name) for turn in rounds], showgrid=False),
    )
    for name, colour, chosen in (
        ("Learnt from", theme.GREY, [t.taught for t in rounds]),
        ("Scored", theme.ORANGE, [t.scored for t in rounds]),
    ):
        row, place = np.nonzero(np.array(chosen)[:, shown])
        marker = {"symbol": "line-ns", "size": 13 if name == "Scored" else 7, "line": {"color": colour, "width": 2.5}}
        chart.add_scatter(x=place, y=row, mode="markers", name=name, marker=marker, hoverinfo="skip")
    return chart
