"""A match's xG race and result chances, and a team's xG over a season."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot.presentation.charts import theme

_FULL_TIME_MIN = 90


def race(events: pd.DataFrame, team_id: str, names: tuple[str, str]) -> go.Figure:
    """`events` are shots and own goals, in order, with their minute `at`, `xg`, `goal` and `words` for hover."""
    end = max(_FULL_TIME_MIN, events["at"].max() + 1)
    chart = theme.figure(
        380,
        xaxis=_minutes(end + 2),
        yaxis={"title": "xG so far", "rangemode": "tozero"},
    )
    events = events.sort_values("at", kind="stable")
    ours = events["team_id"] == team_id
    for own, name, colour in zip((events[ours], events[~ours]), names, (theme.BLUE, theme.ORANGE), strict=True):
        if own.empty:
            continue
        total = own["xg"].fillna(0).cumsum()
        chart.add_scatter(
            x=[0, *np.repeat(own["at"], 2), end],
            y=np.repeat([0, *total], 2),
            mode="lines",
            name=theme.text(name),
            line={"color": colour, "width": 2.5},
            hoverinfo="skip",
        )
        goals = own["goal"] == 1
        chart.add_scatter(
            x=own.loc[goals, "at"],
            y=total[goals],
            mode="markers",
            marker={"color": colour, "size": 12},
            showlegend=False,
            hoverinfo="text",
            hovertext=[theme.text(words) for words in own.loc[goals, "words"]],
        )
    return chart


def win_chances(rows: pd.DataFrame, events: pd.DataFrame, names: tuple[str, str]) -> go.Figure:
    """`rows` has `win`, `draw` and `loss` `at` each time, and `events` the `words` for each goal or sending-off.

    Both have the minute to show, `clock`, and its place on the axis, `x`.
    """
    chart = theme.figure(
        340,
        xaxis=_minutes(rows["x"].max() + 1),
        yaxis={"title": "Chance", "range": [-0.04, 1.04], "tickformat": ".0%", "zeroline": False},
    )
    own, rival = map(theme.text, names)
    chances = [
        f"{row.clock}′<br>{own} {row.win:.0%}, draw {row.draw:.0%}, {rival} {row.loss:.0%}" for row in rows.itertuples()
    ]
    for key, name, line in (
        ("win", f"{names[0]} win", {"color": theme.BLUE, "width": 2.5}),
        ("draw", "Draw", {"color": theme.GREY, "width": 2, "dash": "dot"}),
        ("loss", f"{names[1]} win", {"color": theme.ORANGE, "width": 2.5}),
    ):
        chart.add_scatter(
            x=rows["x"],
            y=rows[key],
            mode="lines",
            name=theme.text(name),
            line=line,
            hoverinfo="text",
            hovertext=chances,
        )
    for (ours, goal), marks in events.groupby(["ours", "goal"]):
        chart.add_scatter(
            x=marks["x"],
            y=rows["win" if ours else "loss"].iloc[
                np.minimum(rows["at"].searchsorted(marks["at"], "right"), len(rows) - 1)
            ],
            mode="markers",
            marker={
                "color": theme.BLUE if ours else theme.ORANGE,
                "size": 12,
                "symbol": "circle" if goal else "square",
            },
            showlegend=False,
            hoverinfo="text",
            hovertext=[theme.text(words) for words in marks["words"]],
        )
    return chart


def _minutes(end: float) -> dict[str, object]:
    ticks = list(range(0, int(end), 15))
    return {
        "title": "Minute",
        "range": [0, end],
        "tickvals": ticks,
        "ticktext": list(map(str, ticks)),
        "showgrid": False,
        "zeroline": False,
    }


def rolling_xg(form: pd.DataFrame) -> go.Figure:
    """A dot for each match, and the rolling means as lines."""
    number = np.arange(1, len(form) + 1)
    ticks = number[:: max(len(form) // 6, 1)]
    chart = theme.figure(
        340,
        xaxis={
            "tickvals": ticks,
            "ticktext": list(form["date"].iloc[ticks - 1].dt.strftime("%d %b")),
            "showgrid": False,
        },
        yaxis={"title": "xG in a match", "rangemode": "tozero"},
    ).update_xaxes(zeroline=False)
    for key, name, colour in (("xg", "xG for", theme.BLUE), ("xg_against", "xG against", theme.ORANGE)):
        chart.add_scatter(
            x=number,
            y=form[key],
            mode="markers",
            marker={"color": colour, "size": 6, "opacity": 0.45},
            showlegend=False,
            hoverinfo="text",
            hovertext=[
                f"v {theme.text(opponent)}, {day:%d %b %Y}<br>{name} {value:.2f}"
                for opponent, day, value in zip(form["opponent"], form["date"], form[key], strict=True)
            ],
        )
        line = {"color": colour, "width": 2.5}
        chart.add_scatter(x=number, y=form[f"rolling_{key}"], mode="lines", name=name, line=line, hoverinfo="skip")
    return chart
