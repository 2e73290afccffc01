"""A match's xG race and result chances, and a team's xG over a season."""

import numpy as np
import pandas as pd

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec

_FULL_TIME_MIN = 90


def race(events: pd.DataFrame, team_id: str, names: tuple[str, str]) -> Spec:
    """`events` are shots and own goals, in order, with their minute `at`, `xg`, `goal` and `words` for hover."""
    end = max(_FULL_TIME_MIN, events["at"].max() + 1)
    events = events.sort_values("at", kind="stable")
    ours = events["team_id"] == team_id
    layers = []
    for own, name, colour in zip((events[ours], events[~ours]), names, (theme.BLUE, theme.ORANGE), strict=True):
        if own.empty:
            continue
        total, goals = own["xg"].fillna(0).cumsum(), own["goal"] == 1
        steps = [0, *own["at"], end], [0, *total, total.iloc[-1]]
        hover = marks.written("{}", own.loc[goals, "words"])
        layers.append(marks.line(*steps, Style(colour, name), 2.5, interpolate="step-after"))
        layers.append(marks.dots(own.loc[goals, "at"], total[goals], Style(colour), 12, hover=hover))
    return theme.figure(layers, 380, _minutes(end + 2), Axis("xG so far", from_zero=True))


def win_chances(rows: pd.DataFrame, events: pd.DataFrame, names: tuple[str, str]) -> Spec:
    """`rows` has `win`, `draw` and `loss` `at` each time, and `events` the `words` for each goal or sending-off.

    Both have the minute to show, `clock`, and its place on the axis, `x`.
    """
    own, rival = ([name] * len(rows) for name in names)
    x, win, draw, loss = (rows[key] for key in ("x", "win", "draw", "loss"))
    hover = "{}′: {} {:.0%}, draw {:.0%}, {} {:.0%}", rows["clock"], own, win, draw, rival, loss
    after = rows.iloc[np.minimum(rows["at"].searchsorted(events["at"], "right"), len(rows) - 1)]
    styles = [
        Style(theme.BLUE if ours else theme.ORANGE, shape="circle" if goal else "square")
        for ours, goal in zip(events["ours"], events["goal"], strict=True)
    ]
    heights = np.where(events["ours"], after["win"], after["loss"])
    layers = [
        marks.line(x, win, Style(theme.BLUE, f"{names[0]} win"), 2.5),
        marks.line(x, draw, Style(theme.GREY, "Draw"), dotted=True),
        marks.line(x, loss, Style(theme.ORANGE, f"{names[1]} win"), 2.5),
        *(marks.targets(x, chance, *hover) for chance in (win, draw, loss)),
        marks.dots(events["x"], heights, styles, 12, hover=marks.written("{}", events["words"])),
    ]
    return theme.figure(layers, 340, _minutes(x.max() + 1), Axis("Chance", "%", (-0.04, 1.04)))


def _minutes(end: float) -> Axis:
    return Axis("Minute", limits=(0, end), ticks={it: str(it) for it in range(0, int(end), 15)}, grid=False)


def rolling_xg(form: pd.DataFrame) -> Spec:
    """A dot for each match, and the rolling means as lines."""
    number = np.arange(len(form))
    days: dict[float, str] = dict(list(enumerate(form["date"].dt.strftime("%d %b")))[:: max(len(form) // 6, 1)])
    heading = marks.written("v {}, {}", form["opponent"], form["date"].dt.strftime("%d %b %Y"))
    layers = []
    for key, name, colour in (("xg", "xG for", theme.BLUE), ("xg_against", "xG against", theme.ORANGE)):
        hover = marks.written(f"{name} {{:.2f}}", form[key])
        layers.append(marks.dots(number, form[key], Style(colour), 6, 0.45, heading=heading, hover=hover))
        layers.append(marks.line(number, form[f"rolling_{key}"], Style(colour, name), 2.5))
    return theme.figure(layers, 340, Axis(ticks=days, grid=False), Axis("xG in a match", from_zero=True))
