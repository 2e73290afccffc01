"""Estimates with their intervals, one player to a row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot.methods.residual.intervals import Alternative
from fairshot.methods.residual.verdicts import CLEAR, LUCK
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec
from fairshot.presentation.wording import verdict_in_words

ENDS = 15, 8  # rows from the top and from the bottom
_ROW_PX = 22
_LEGEND_PX = 60  # in a narrow column it has a line for each verdict, which would squeeze a short list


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
) -> Spec:
    """The `ends` of a long list. Each dot carries its row's id, and its `label` and `hover` text.

    Colour follows `verdict`, if there is such a column.
    """
    top, bottom = ends
    hidden = len(players) - top - bottom
    gap = hidden > 2
    rows = pd.concat([players[:top], players[-bottom:]]) if gap else players
    place = np.arange(len(rows)) + gap * (np.arange(len(rows)) >= top)
    estimates = rows[scale.estimate]
    # A one-sided interval has no far end, so it runs off the chart.
    near_ends = rows["low"] * (alternative != "less"), rows["high"] * (alternative != "greater")
    reached = pd.concat([estimates, rows[scale.raw or scale.estimate], *near_ends]).fillna(0)
    least, most = min(reached.min(), 0), max(reached.max(), 0)
    pad = 0.07 * (most - least) or 1
    limits = least - pad, most + pad

    judged = "verdict" in rows
    styles = list(map(_style, rows["verdict"], estimates)) if judged else [Style(theme.BLUE)] * len(rows)
    px = [13 if style.shape == "diamond" else 9 for style in styles]
    heading, hover = marks.written("{}", rows["label"]), marks.written("{}", rows["hover"])
    layers = [
        marks.rule(x=0),
        marks.spans(rows["low"].clip(*limits), rows["high"].clip(*limits), place, [it.colour for it in styles]),
        marks.dots(estimates, place, styles, px, id=rows[scale.id], heading=heading, hover=hover),
        marks.row_labels(rows["name"].mask(rows["name"].duplicated(keep=False), rows["label"]), place),
    ]
    if scale.raw:
        layers.append(marks.dots(rows[scale.raw], place, Style(theme.GREY, scale.raw_title, marks.TICK), 11))
    if gap:
        layers.append(marks.row_labels([f"{hidden:,} more"], top, fontStyle="italic"))
    height = 80 + _LEGEND_PX * judged + _ROW_PX * (len(rows) + gap)
    return theme.figure(layers, height, Axis(scale.title, limits=limits), theme.rows_axis(len(rows) + gap))


def _style(verdict: str | None, estimate: float) -> Style:
    if not isinstance(verdict, str):
        return Style(theme.GREY, "Estimate only", hollow=True)
    if verdict == LUCK:
        return Style(theme.GREY, verdict_in_words(verdict, estimate > 0))
    colour = theme.BLUE if estimate > 0 else theme.ORANGE
    return Style(colour, verdict_in_words(verdict, estimate > 0), "diamond" if verdict == CLEAR else "circle")
