"""SHAP values as pictures. Their labels arrive ready to show."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.bars import lying_bars
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec

_ROW_PX = 25
_XG_TICKS = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.85, 0.95, 0.99])
_BY_RANK = {
    "condition": {"test": "datum.rank < 0", "value": theme.GREY},
    "field": "rank",
    "type": "quantitative",
    "scale": {"domain": [0, 0.5, 1], "range": [theme.BLUE, "#b9b3a8", theme.ORANGE], "interpolate": "rgb"},
    "legend": {"title": "Value", "titleOrient": "left", "gradientLength": 110, "gradientThickness": 8}
    | {"values": [0, 1], "labelExpr": "datum.value ? 'High' : 'Low'"},
}


def beeswarm(shap: pd.DataFrame, values: pd.DataFrame, described: pd.DataFrame, what: str = "shot") -> Spec:
    """A dot per shot and feature, coloured by the rank of its value. Categories have no rank, and are grey."""
    numbers = values.select_dtypes(["number", "bool"])
    ranks = (numbers.rank(method="dense") - 1) / (numbers.nunique() - 1).clip(lower=1)
    effects = shap.to_numpy(float).ravel("F")
    columns = {
        "x": effects.round(3),
        "y": np.ravel([row + _swarm(shap[name]) for row, name in enumerate(shap)]),
        "rank": ranks.reindex(columns=shap.columns).fillna(-1).round(2).to_numpy().ravel("F"),
        "hover": marks.written("{}: {:.2f}", described[shap.columns].to_numpy().ravel("F"), effects),
    }
    dots = marks.layer("circle", columns, size=16, opacity=0.7)
    dots["encoding"]["color"] = _BY_RANK
    layers = [marks.rule(theme.FAINT, x=0), dots, marks.row_labels(list(shap))]
    rows = shap.shape[1]
    return theme.figure(
        layers, 110 + _ROW_PX * rows, Axis(f"Effect on the {what} (SHAP, log-odds)"), theme.rows_axis(rows)
    )


def waterfall(base: float, steps: pd.Series, unit: str = "xG") -> Spec:
    """From a typical shot to this one. The axis is in log-odds, where the steps add up, and is labelled in xG."""
    reached = base + steps.cumsum()
    room = 0.3 * np.ptp([base, *reached]) + 0.1  # for the numbers beside the bars
    low, high = min(base, reached.min()) - room, max(base, reached.max()) + room
    ticks = {logit(xg): f"{xg:g}" for xg in _XG_TICKS if low < logit(xg) < high}
    rows, ends, end_rows = np.arange(len(steps)) + 1, np.array([base, reached.iloc[-1]]), [0, len(steps) + 1]
    end_xg = [f"{xg:.2f}" if xg >= 0.01 else f"{xg:.3f}" for xg in expit(ends)]
    layers = [
        lying_bars(reached - steps, reached, rows),
        marks.dots(ends, end_rows, Style(theme.GREY, shape="diamond"), 13),
        _beside(reached, rows, marks.written("{:+.2f}", steps), steps < 0, 3),
        _beside(ends, end_rows, end_xg, ends > (low + high) / 2, 10, fontWeight="bold"),
        marks.row_labels(list(steps.index), rows),
        marks.row_labels(["A typical shot", "This shot"], end_rows, fontWeight="bold"),
    ]
    across = Axis(f"{unit}, on the log-odds scale", limits=(low, high), ticks=ticks)
    return theme.figure(layers, 136 + 28 * len(steps), across, theme.rows_axis(len(steps) + 2))


def _beside(x: Any, y: Any, texts: list[str], on_left: Any, gap_px: int, **looks: Any) -> Spec:
    sides = {"align": np.where(on_left, "right", "left"), "dx": np.where(on_left, -gap_px, gap_px)}
    return marks.words({"x": x, "y": y}, texts, **sides, **looks)


def _swarm(values: pd.Series) -> pd.Series:
    """Vertical offsets that stack dots of similar value, alternately above and below the row."""
    place = values.groupby((values / (np.ptp(values) / 60 + 1e-9)).round()).cumcount()
    offset = (place + 1) // 2 * (1 - 2 * (place % 2))
    return (0.4 * offset / max(offset.abs().max(), 6)).round(3)
