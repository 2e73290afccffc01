"""A match minute by minute: who was on top, the xG race, and the chances of each result."""

import numpy as np
import pandas as pd

from fairshot import match_clock
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec

_FULL_TIME_MIN = 90


def momentum(
    spells: pd.DataFrame, minutes: int, goals: pd.DataFrame, names: tuple[str, str], colours: tuple[str, str]
) -> Spec:
    """`spells` has `ours` and `theirs` by first minute; a click picks "ours 45".

    `goals` has `clock`, `ours` and `words`.
    """
    bars = spells.rename_axis(index="start", columns="side").stack().rename("actions").reset_index()
    ours, start, reach = bars["side"] == "ours", bars["start"].astype(int), 1.15 * spells.to_numpy().max()
    columns = {"x": start + 0.3, "x2": start + minutes - 0.3, "y": bars["actions"] * np.where(ours, 1, -1), "y2": 0}
    columns["id"] = bars["side"] + " " + start.astype(str)
    columns["hover"] = marks.written("{}: {}", np.where(ours, *names), bars["actions"])
    end = max(_FULL_TIME_MIN, start.max() + minutes)
    layers = [marks.layer("rect", columns, fill=np.where(ours, *colours), opacity=0.75), marks.rule(y=0)]
    for side, name, colour in zip((True, False), names, colours, strict=True):
        own = goals[goals["ours"] == side]
        at = (match_clock.on_axis(own["clock"]) - 0.5).clip(upper=end - 0.5) if len(own) else []
        layers.append(
            marks.dots(at, np.full(len(own), reach if side else -reach), Style(colour), 11, hover=own["words"])
        )
        layers[-1]["keys"] = {theme.text(name): Style(colour, shape="square").looks}
    step = 10 if reach > 15 else 5
    ticks = {
        float(it): str(abs(it)) for it in range(-int(reach) // step * step, int(reach) + 1, step) if abs(it) < reach
    }
    return theme.figure(
        layers,
        340,
        _minutes(end + 1),
        Axis("In the final third", limits=(-1.1 * reach, 1.1 * reach), ticks=ticks),
    )


def race(events: pd.DataFrame, team_id: str, names: tuple[str, str], colours: tuple[str, str]) -> Spec:
    """`events` are shots and own goals, in order, with their minute `at`, `xg`, `goal` and `words` for hover."""
    end = max(_FULL_TIME_MIN, events["at"].max() + 1)
    events = events.sort_values("at", kind="stable")
    ours = events["team_id"] == team_id
    layers = []
    for own, name, colour in zip((events[ours], events[~ours]), names, colours, strict=True):
        if own.empty:
            continue
        total, goals = own["xg"].fillna(0).cumsum(), own["goal"] == 1
        steps = [0, *own["at"], end], [0, *total, total.iloc[-1]]
        hover = marks.written("{}", own.loc[goals, "words"])
        layers.append(marks.line(*steps, Style(colour, name), 2.5, interpolate="step-after"))
        layers.append(marks.dots(own.loc[goals, "at"], total[goals], Style(colour), 12, hover=hover))
    return theme.figure(layers, 380, _minutes(end + 2), Axis("xG so far", from_zero=True))


def win_chances(rows: pd.DataFrame, events: pd.DataFrame, names: tuple[str, str], colours: tuple[str, str]) -> Spec:
    """`rows` has `win`, `draw` and `loss` `at` each time, and `events` the `words` for each goal or sending-off.

    Both have the minute to show, `clock`, and its place on the axis, `x`.
    """
    own, rival = ([name] * len(rows) for name in names)
    x, win, draw, loss = (rows[key] for key in ("x", "win", "draw", "loss"))
    hover = "{}′: {} {:.0%}, draw {:.0%}, {} {:.0%}", rows["clock"], own, win, draw, rival, loss
    after = rows.iloc[np.minimum(rows["at"].searchsorted(events["at"], "right"), len(rows) - 1)]
    styles = [
        Style(colours[not ours], shape="circle" if goal else "square")
        for ours, goal in zip(events["ours"], events["goal"], strict=True)
    ]
    heights = np.where(events["ours"], after["win"], after["loss"])
    layers = [
        marks.line(x, win, Style(colours[0], f"{names[0]} win"), 2.5),
        marks.line(x, draw, Style(theme.GREY, "Draw"), dotted=True),
        marks.line(x, loss, Style(colours[1], f"{names[1]} win"), 2.5),
        *(marks.targets(x, chance, *hover) for chance in (win, draw, loss)),
        marks.dots(events["x"], heights, styles, 12, hover=marks.written("{}", events["words"])),
    ]
    return theme.figure(layers, 340, _minutes(x.max() + 1), Axis("Chance", "%", (-0.04, 1.04)))


def _minutes(end: float) -> Axis:
    return Axis("Minute", limits=(0, end), ticks={it: str(it) for it in range(0, int(end), 15)}, grid=False)
