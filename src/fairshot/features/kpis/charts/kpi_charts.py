"""KPIs before and after normalising. Rows carry a `label`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme

MOST_ROWS = 20
_MOST_POINTS = 1_500
_SPLIT_STYLES = ((theme.ORANGE, "triangle-left"), (theme.GREY, "circle"), (theme.BLUE, "triangle-right"))


def ranks(values: pd.Series) -> pd.Series:
    return values.rank(ascending=False, method="min").astype(int)


def slope_chart(table: pd.DataFrame, before: str, after: str, titles: tuple[str, str]) -> go.Figure:
    """The top of either ranking. Labels give the true rank, since a long list is drawn without its gaps."""
    rows = table.assign(left=ranks(table[before]), right=ranks(table[after]))
    if len(rows) > MOST_ROWS + 4:
        rows = rows.loc[
            rows.nsmallest(MOST_ROWS - 4, "right").index.union(rows.nsmallest(MOST_ROWS // 2, "left").index)
        ]
    places = rows[["left", "right"]].rank(method="first")

    def axis(rank: str, words: pd.Series) -> dict[str, object]:
        text = [theme.text(word) for word in words]
        return {"tickvals": places[rank], "ticktext": text, "range": [len(rows) + 0.6, 0.4], "showgrid": False}

    chart = theme.figure(
        70 + 23 * len(rows),
        xaxis={
            "tickvals": [0, 1],
            "ticktext": list(titles),
            "side": "top",
            "range": [-0.06, 1.06],
            "showgrid": False,
            "zeroline": False,
        },
        yaxis=axis("left", rows["label"] + "  " + rows["left"].astype("str")),
        yaxis2=axis("right", rows["right"].astype("str") + "  " + rows["label"])
        | {"side": "right", "overlaying": "y", "automargin": True, "fixedrange": True},
        showlegend=False,
    )
    for row, (left, right) in zip(rows.to_dict("records"), places.to_numpy(), strict=True):
        moved = row["left"] - row["right"]
        colour = theme.BLUE if moved > 1 else theme.ORANGE if moved < -1 else theme.FAINT
        chart.add_scatter(
            x=[0, 1],
            y=[left, right],
            yaxis="y2",
            mode="lines+markers",
            line={"color": colour, "width": 2},
            hoverinfo="text",
            hovertext=[f"{theme.text(row['label'])}: {row[key]:.3g}" for key in (before, after)],
        )
    return chart.add_scatter(
        x=[0], y=[1], mode="markers", marker_opacity=0, hoverinfo="skip"
    )  # or the left axis is not drawn


def against_possession(table: pd.DataFrame, column: str, title: str, colour: str) -> go.Figure:
    rows = table.dropna(subset=[column, "possession"])
    chart = theme.figure(
        320,
        xaxis={"title": "Possession", "tickformat": ".0%"},
        yaxis={"title": theme.text(title)},
        showlegend=False,
        margin_t=8,
    )
    drawn = rows.sample(min(len(rows), _MOST_POINTS), random_state=0)
    chart.add_scatter(
        x=drawn["possession"].round(4),
        y=drawn[column].round(4),
        mode="markers",
        marker={"color": colour, "size": 9 if len(rows) < 100 else 5, "opacity": 0.8 if len(rows) < 100 else 0.5},
        text=drawn["label"].map(theme.text),
        hovertemplate="%{text}<br>%{y:.3g} with %{x:.0%} of the ball<extra></extra>",
    )
    if rows["possession"].nunique() > 2:
        ends = np.array([rows["possession"].min(), rows["possession"].max()])
        trend = np.polynomial.Polynomial.fit(rows["possession"], rows[column], 1)
        chart.add_scatter(
            x=ends, y=trend(ends), mode="lines", line={"color": theme.GREY, "dash": "dash"}, hoverinfo="skip"
        )
    return chart


def by_circumstance(
    table: pd.DataFrame, column: str, title: str, labels: Sequence[str], levels: Sequence[str]
) -> go.Figure:
    """A row for each of `labels`, and a marker for each level of `split`, with its interval where there is one."""
    chart = theme.figure(
        110 + 30 * len(labels),
        xaxis={"title": theme.text(title), "zeroline": False},
        yaxis=theme.rows_axis([theme.text(label) for label in labels]),
    )
    if column == "adjusted":
        chart.add_shape(type="line", x0=1, x1=1, y0=0, y1=1, yref="paper", line={"color": theme.GREY, "width": 1})
    styles = _SPLIT_STYLES if len(levels) > 2 else _SPLIT_STYLES[::-2]
    for offset, level, (colour, symbol) in zip(np.linspace(-0.22, 0.22, len(levels)), levels, styles, strict=True):
        rows = table[table["split"] == level].set_index("label").reindex(labels)
        bars = {
            "array": rows["high"] - rows[column],
            "arrayminus": rows[column] - rows["low"],
            "width": 0,
            "thickness": 1,
        }
        chart.add_scatter(
            x=rows[column],
            y=np.arange(len(labels)) + offset,
            mode="markers",
            name=level,
            marker={"color": colour, "symbol": symbol, "size": 9},
            error_x=bars if column == "adjusted" else None,
            customdata=rows["minutes"],
            hovertemplate="%{x:.3g} in %{customdata:,.0f} minutes",
        )
    return chart
