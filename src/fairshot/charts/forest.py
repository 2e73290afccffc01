"""Estimates with their intervals, one player to a row."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot.charts import theme
from fairshot.residual.intervals import Alternative
from fairshot.residual.verdicts import CLEAR, LUCK, SUGGESTIVE

TOP, BOTTOM = 15, 8
_ROW_PX = 22


def forest_plot(players: pd.DataFrame, alternative: Alternative) -> go.Figure:
    """The top and the bottom of a long list. Each dot carries its player's id."""
    hidden = len(players) - TOP - BOTTOM
    rows = pd.concat([players[:TOP], players[-BOTTOM:]]) if hidden > 2 else players
    place = np.arange(len(rows))
    rows = rows.assign(
        place=place + (place >= TOP) * (hidden > 2),
        tick=rows["name"].mask(rows["name"].duplicated(keep=False), rows["label"]).map(theme.text),
    )
    # A one-sided interval has no far end, so it runs off the chart.
    ends = [
        0,
        *rows["rgax"],
        *rows["gax"],
        *rows["low"] * (alternative != "less"),
        *rows["high"] * (alternative != "greater"),
    ]
    pad = 0.06 * np.ptp(ends) + 0.3
    ticks = dict(zip(rows["place"], rows["tick"], strict=True)) | (
        {TOP: f"<i>{hidden:,} more</i>"} if hidden > 2 else {}
    )
    chart = theme.figure(
        110 + _ROW_PX * len(ticks),
        xaxis={
            "title": "Goals above expectation (rGAX)",
            "range": [min(ends) - pad, max(ends) + pad],
            "zeroline": False,
        },
        yaxis={"tickvals": list(ticks), "ticktext": list(ticks.values()), "range": [len(ticks) - 0.3, -0.7]},
    ).update_yaxes(showgrid=False, zeroline=False)
    chart.add_shape(type="line", x0=0, x1=0, y0=0, y1=1, yref="paper", line={"color": theme.GREY, "width": 1})

    for verdict, symbol in ((CLEAR, "diamond"), (SUGGESTIVE, "circle"), (LUCK, "circle")):
        for above, group in rows[rows["verdict"] == verdict].groupby(
            lambda row, v=verdict: v == LUCK or rows["rgax"][row] > 0
        ):
            colour = theme.GREY if verdict == LUCK else theme.BLUE if above else theme.ORANGE
            name = verdict.capitalize() + ("" if verdict == LUCK else ": above" if above else ": below")
            _add_players(chart, group, name, colour, symbol)
    chart.add_scatter(
        x=rows["gax"],
        y=rows["place"],
        mode="markers",
        name="Goals minus xG",
        marker={"symbol": "line-ns", "size": 11, "line": {"color": theme.GREY, "width": 1.2}},
        hoverinfo="skip",
    )
    return chart


def _add_players(chart: go.Figure, players: pd.DataFrame, name: str, colour: str, symbol: str) -> None:
    chart.add_scatter(
        x=[end for row in players.itertuples() for end in (row.low, row.high, None)],
        y=np.repeat(players["place"], 3),
        mode="lines",
        line={"color": colour, "width": 2},
        hoverinfo="skip",
        showlegend=False,
    )
    chart.add_scatter(
        x=players["rgax"],
        y=players["place"],
        mode="markers",
        name=name,
        marker={"color": colour, "size": 12 if symbol == "diamond" else 9, "symbol": symbol},
        unselected={"marker": {"opacity": 1}},
        customdata=players[["player_id"]].to_numpy().tolist(),
        hoverinfo="text",
        hovertext=[
            f"<b>{theme.text(row.label)}</b><br>{row.goals} goals from {row.shots} shots worth {row.xg:.1f} xG"
            f"<br>rGAX {row.rgax:+.1f} ({row.low:+.1f} to {row.high:+.1f})"
            for row in players.itertuples()
        ],
    )
