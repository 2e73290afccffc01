"""Distributions from draws."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.ndimage import gaussian_filter1d

from fairshot.presentation.charts import theme

_ODDS = np.array([0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20])


def prior_and_posterior(prior: pd.DataFrame, posterior: pd.DataFrame, labels: Mapping[str, str]) -> go.Figure:
    """A row for each column of draws, in log-odds. Every curve has the same height, so only widths compare."""
    low, high = min(posterior.quantile(0.001).min(), 0) - 1, max(posterior.quantile(0.999).max(), 0) + 1
    edges = np.linspace(low, high, 321)
    chart = theme.figure(
        110 + 48 * len(labels),
        xaxis={
            "title": "Odds of a goal, times",
            "range": [low, high],
            "tickvals": np.log(_ODDS),
            "ticktext": [f"{it:g}" for it in _ODDS],
            "zerolinecolor": theme.FAINT,
        },
        yaxis=theme.rows_axis(
            [theme.text(label) for label in labels.values()], showgrid=False, range=[len(labels) - 0.5, -0.7]
        ),
    )
    for name, draws, colour, fill in (
        ("Prior", prior, theme.ORANGE, "rgba(224,123,0,0.12)"),
        ("Posterior", posterior, theme.BLUE, theme.PALE_BLUE),
    ):
        for row, feature in enumerate(labels):
            width = max(0.25 * draws[feature].std() / (edges[1] - edges[0]), 0.5)
            density = gaussian_filter1d(np.histogram(draws[feature], edges)[0].astype(float), width)
            heights = 0.85 * density / max(density.max(), 1e-9)
            chart.add_scatter(
                x=np.r_[low, (edges[1:] + edges[:-1]) / 2, high].round(3),
                y=(row + 0.35 - np.r_[0, heights, 0]).round(3),
                mode="lines",
                name=name,
                showlegend=row == 0,
                fill="toself",
                fillcolor=fill,
                line={"color": colour, "width": 1.2},
                hoverinfo="skip",
            )
    return chart


def shares(draws: pd.Series, title: str, actual: float | None = None) -> go.Figure:
    """A histogram of shares between 0 and 1, with the real one marked."""
    counts, edges = np.histogram(draws, 40, (0, min(max(draws.quantile(0.995), actual or 0) * 1.1, 1)))
    chart = theme.figure(
        300,
        xaxis={"title": title, "tickformat": ".0%"},
        yaxis={"title": "Draws of the prior"},
        showlegend=False,
        bargap=0.05,
    )
    chart.add_bar(
        x=(edges[1:] + edges[:-1]) / 2, y=counts, marker_color=theme.ORANGE, hovertemplate="%{x:.1%}<extra></extra>"
    )
    if actual is not None:
        chart.add_shape(
            type="line", x0=actual, x1=actual, y0=0, y1=1, yref="paper", line={"color": theme.BLUE, "width": 2}
        )
        chart.add_annotation(x=actual, y=1, yref="paper", text="What happened", showarrow=False, yanchor="bottom")
    return chart
