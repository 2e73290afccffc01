"""The calibration diagram: do shots rated at 20% go in one time in five?"""

import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme


def calibration_diagram(
    bins: pd.DataFrame, provider_bins: pd.DataFrame | None, provider: str, model: str = "Fairshot", unit: str = "xG"
) -> go.Figure:
    top = 1.08 * max(
        bins["high"].max(), bins["predicted"].max(), 0 if provider_bins is None else provider_bins["predicted"].max()
    )
    chart = theme.figure(
        440,
        xaxis={"title": f"{unit} (mean of the bin)", "range": [0, top], "tickformat": ".0%", "anchor": "y2"},
        yaxis={"title": "Share scored", "range": [0, top], "tickformat": ".0%", "domain": [0.25, 1]},
        yaxis2={"title": "Shots", "domain": [0, 0.18], "fixedrange": True, "automargin": True, "nticks": 3},
    )
    chart.add_scatter(
        x=[0, top],
        y=[0, top],
        mode="lines",
        name="Perfect",
        line={"color": theme.GREY, "dash": "dot", "width": 1},
        hoverinfo="skip",
    )
    chart.add_scatter(
        x=[*bins["predicted"], *bins["predicted"][::-1]],
        y=[*bins["high"], *bins["low"][::-1]],
        mode="lines",
        name="95% band",
        fill="toself",
        fillcolor=theme.PALE_BLUE,
        line={"color": theme.PALE_BLUE, "width": 1 if len(bins) > 1 else 12},
        hoverinfo="skip",
    )
    if provider_bins is not None:
        _add_curve(chart, provider_bins, theme.text(provider), theme.ORANGE, "square-open")
    _add_curve(chart, bins, model, theme.BLUE, "circle")
    chart.add_bar(
        x=bins["predicted"],
        y=bins["count"],
        yaxis="y2",
        width=top / 120,
        marker_color=theme.BLUE,
        showlegend=False,
        hovertemplate="%{y:,} shots<extra></extra>",
    )
    return chart


def _add_curve(chart: go.Figure, bins: pd.DataFrame, name: str, colour: str, symbol: str) -> None:
    chart.add_scatter(
        x=bins["predicted"],
        y=bins["observed"],
        mode="lines+markers",
        name=name,
        line={"color": colour, "width": 1.5},
        marker={"symbol": symbol, "size": 7},
        customdata=bins[["successes", "count"]],
        hovertemplate="xG %{x:.1%}, scored %{y:.1%}<br>%{customdata[0]:,} of %{customdata[1]:,} shots",
    )
