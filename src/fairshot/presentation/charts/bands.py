"""What happened, against the band around what was expected."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme


def running_goals(shots: pd.DataFrame) -> go.Figure:
    """`shots`, in order, has the running `goals` and `expected`, and luck's `low` and `high`."""
    running = shots[["goals", "expected", "low", "high"]].set_axis(range(1, len(shots) + 1))
    running = running.reindex(range(len(shots) + 1), fill_value=0)
    x = list(running.index)
    chart = theme.figure(340, xaxis={"title": "Shots, in order"}, yaxis={"title": "Goals so far"})
    _add_band(chart, x, running["low"], running["high"], "What luck allows (95%)")
    line = {"color": theme.GREY, "dash": "dot", "width": 1.5}
    chart.add_scatter(x=x, y=running["expected"], mode="lines", name="xG", line=line, hovertemplate="%{y:.1f}")
    return chart.add_scatter(
        x=np.repeat(x, 2)[1:],
        y=np.repeat(running["goals"], 2)[:-1],
        mode="lines",
        name="Goals",
        line={"color": theme.BLUE, "width": 2.5},
        hovertemplate="%{y} after %{x} shots",
    )


def expected_and_observed(bins: pd.DataFrame, expected: str, observed: str, tick_format: str = "") -> go.Figure:
    """A calibration diagram of any outcome, from bins with `predicted`, `observed`, `low`, `high` and `count`."""
    chart = theme.figure(
        380,
        xaxis={"title": theme.text(expected), "tickformat": tick_format, "zeroline": False},
        yaxis={"title": theme.text(observed), "tickformat": tick_format, "zeroline": False},
    )
    ends = [bins[["predicted", "observed"]].min().min(), bins[["predicted", "observed"]].max().max()]
    line = {"color": theme.GREY, "dash": "dot", "width": 1}
    chart.add_scatter(x=ends, y=ends, mode="lines", name="Perfect", line=line, hoverinfo="skip")
    _add_band(chart, list(bins["predicted"]), bins["low"], bins["high"], "95% band")
    return chart.add_scatter(
        x=bins["predicted"],
        y=bins["observed"],
        mode="lines+markers",
        name="Held out",
        line={"color": theme.BLUE, "width": 1.5},
        customdata=bins[["count"]],
        hovertemplate="expected %{x:.3g}, observed %{y:.3g}<br>%{customdata[0]:,} rows<extra></extra>",
    )


def _add_band(chart: go.Figure, x: Sequence[float], low: pd.Series, high: pd.Series, name: str) -> None:
    chart.add_scatter(
        x=[*x, *x[::-1]],
        y=[*high, *low.iloc[::-1]],
        mode="lines",
        name=name,
        fill="toself",
        fillcolor=theme.PALE_BLUE,
        line={"color": theme.PALE_BLUE, "width": 1},
        hoverinfo="skip",
    )
