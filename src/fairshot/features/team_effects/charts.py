"""Distributions from draws."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.theme import Axis, Spec

_ODDS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20)


def prior_and_posterior(prior: pd.DataFrame, posterior: pd.DataFrame, labels: Mapping[str, str]) -> Spec:
    """A row for each column of draws, in log-odds. Every curve has the same height, so only widths compare."""
    low, high = min(posterior.quantile(0.001).min(), 0) - 1, max(posterior.quantile(0.999).max(), 0) + 1
    edges = np.linspace(low, high, 321)
    x = np.r_[(edges[1:] + edges[:-1]) / 2, np.nan]  # the gap parts one row's curve from the next
    floors = np.repeat(np.arange(len(labels)) + 0.35, len(x))
    layers = [marks.rule(theme.FAINT, x=0), marks.row_labels(list(labels.values()))]
    for name, draws, edge, fill in (
        ("Prior", prior, theme.ORANGE, "rgba(224,123,0,0.12)"),
        ("Posterior", posterior, theme.BLUE, theme.PALE_BLUE),
    ):
        tops = floors - 0.85 * np.ravel([[*_density(draws[feature], edges), 0] for feature in labels])
        layers.append(marks.band(np.tile(x, len(labels)).round(3), floors, tops.round(3), name, fill, edge))
    ticks = {np.log(odds): f"{odds:g}" for odds in _ODDS if low < np.log(odds) < high}
    across = Axis("Odds of a goal, times", limits=(low, high), ticks=ticks)
    return theme.figure(layers, 110 + 48 * len(labels), across, theme.rows_axis(len(labels)))


def _density(draws: pd.Series, edges: np.ndarray) -> np.ndarray:
    """With its peak at 1."""
    width = max(0.25 * draws.std() / (edges[1] - edges[0]), 0.5)
    density = gaussian_filter1d(np.histogram(draws, edges)[0].astype(float), width)
    return density / max(density.max(), 1e-9)


def shares(draws: pd.Series, title: str, actual: float | None = None) -> Spec:
    """A histogram of shares between 0 and 1, with the real one marked."""
    counts, edges = np.histogram(draws, 40, (0, min(max(draws.quantile(0.995), actual or 0) * 1.1, 1)))
    hover = marks.written("{:.1%}", (edges[1:] + edges[:-1]) / 2)
    columns = {"x": edges[:-1], "x2": edges[1:], "y": counts, "y2": 0, "hover": hover}
    layers = [marks.layer("rect", columns, fill=theme.ORANGE, x2Offset=-0.5)]
    if actual is not None:
        layers += [marks.rule(theme.BLUE, 2, x=actual), marks.words({"x": actual}, ["What happened"], y=-9)]
    return theme.figure(layers, 300, Axis(title, "%"), Axis("Draws of the prior", from_zero=True))
