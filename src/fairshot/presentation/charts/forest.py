"""Estimates with their intervals, one player to a row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot.methods.residual.intervals import Alternative
from fairshot.methods.residual.verdicts import CLEAR, LUCK, SUGGESTIVE
from fairshot.presentation.charts import theme

ENDS = 15, 8  # rows from the top and from the bottom
_ROW_PX = 22
_LEGEND_PX = 40  # in a narrow column it has a line for each verdict, which would squeeze a short list


@dataclass(frozen=True)
class Scale:
    """What a list's rows are measured in, by the names of their columns."""

    id: str
    estimate: str
    title: str
    raw: str | None = None  # drawn as a tick
    raw_title: str = ""


def forest_plot(
    players: pd.DataFrame, scale: Scale, alternative: Alternative = Alternative.EITHER, ends: tuple[int, int] = ENDS
) -> go.Figure:
    """The `ends` of a long list. Each dot carries its row's id, and its `label` and `hover` text.

    Colour follows `verdict`, if there is such a column.
    """
    players = players.assign(id=players[scale.id], estimate=players[scale.estimate])
    top, bottom = ends
    hidden = len(players) - top - bottom
    rows = pd.concat([players[:top], players[-bottom:]]) if hidden > 2 else players
    place = np.arange(len(rows))
    rows = rows.assign(
        place=place + (place >= top) * (hidden > 2),
        tick=rows["name"].mask(rows["name"].duplicated(keep=False), rows["label"]).map(theme.text),
    )
    # A one-sided interval has no far end, so it runs off the chart.
    reached = pd.concat(
        [
            rows[scale.estimate],
            rows[scale.raw or scale.estimate],
            rows["low"] * (alternative != "less"),
            rows["high"] * (alternative != "greater"),
        ]
    ).fillna(0)
    least, most = min(reached.min(), 0), max(reached.max(), 0)
    pad = 0.07 * (most - least) or 1
    ticks = dict(zip(rows["place"], rows["tick"], strict=True)) | (
        {top: f"<i>{hidden:,} more</i>"} if hidden > 2 else {}
    )
    chart = theme.figure(
        110 + _LEGEND_PX * ("verdict" in rows) + _ROW_PX * len(ticks),
        xaxis={
            "title": theme.text(scale.title),
            "range": [least - pad, most + pad],
            "zeroline": False,
        },
        yaxis={"tickvals": list(ticks), "ticktext": list(ticks.values()), "range": [len(ticks) - 0.3, -0.7]},
    ).update_yaxes(showgrid=False, zeroline=False)
    chart.add_shape(type="line", x0=0, x1=0, y0=0, y1=1, yref="paper", line={"color": theme.GREY, "width": 1})

    if "verdict" not in rows:
        _add_players(chart, rows, "Estimate", theme.BLUE, "circle")
        chart.update_layout(showlegend=False, margin_t=8)
    else:
        above = rows["estimate"] > 0
        for verdict, symbol in ((CLEAR, "diamond"), (SUGGESTIVE, "circle")):
            for side, colour, chosen in (("below", theme.ORANGE, ~above), ("above", theme.BLUE, above)):
                group = rows[chosen & (rows["verdict"] == verdict)]
                _add_players(chart, group, f"{verdict.capitalize()}: {side}", colour, symbol)
        _add_players(chart, rows[rows["verdict"] == LUCK], LUCK.capitalize(), theme.GREY, "circle")
        _add_players(chart, rows[rows["verdict"].isna()], "Estimate only", theme.GREY, "circle-open")
    if scale.raw:
        chart.add_scatter(
            x=rows[scale.raw],
            y=rows["place"],
            mode="markers",
            name=scale.raw_title,
            marker={"symbol": "line-ns", "size": 11, "line": {"color": theme.GREY, "width": 1.2}},
            hoverinfo="skip",
        )
    return chart


def _add_players(chart: go.Figure, players: pd.DataFrame, name: str, colour: str, symbol: str) -> None:
    if players.empty:
        return
    chart.add_scatter(
        x=[end for row in players.itertuples() for end in (row.low, row.high, None)],
        y=np.repeat(players["place"], 3),
        mode="lines",
        line={"color": colour, "width": 2},
        hoverinfo="skip",
        showlegend=False,
    )
    chart.add_scatter(
        x=players["estimate"],
        y=players["place"],
        mode="markers",
        name=name,
        marker={"color": colour, "size": 12 if symbol == "diamond" else 9, "symbol": symbol},
        unselected={"marker": {"opacity": 1}},
        customdata=players[["id"]].to_numpy().tolist(),
        hoverinfo="text",
        hovertext=[f"<b>{theme.text(row.label)}</b><br>{theme.text(row.hover)}" for row in players.itertuples()],
    )
