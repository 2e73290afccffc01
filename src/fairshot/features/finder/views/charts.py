"""Where the actions that were found are, and one sequence step by step."""

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.presentation.charts import marks, pitch_map, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec

MOST_DOTS = 300
_CELLS = 15, 10
_DOT_M = 2.5


def each(rows: pd.DataFrame) -> Spec:
    """`rows` are described, with the `id` that a click picks, a `heading` and a `hover` text."""
    rows = rows.dropna(subset=["x", "y"])
    goal = rows["type"].isin(tables.SHOT_TYPES) & (rows["result"] == "success")
    lost = rows["result"].isin(["fail", "offside"]) & ~rows["type"].isin([*tables.SHOT_TYPES, "foul", "pressure"])
    kinds = np.select([goal, lost], [1, 2], 0)
    styles = [Style(theme.BLUE), Style(theme.ORANGE, "Goal", "diamond"), Style(theme.GREY, "Failed", hollow=True)]
    moves = _travels(rows) & ~rows["type"].isin(tables.SHOT_TYPES)
    colours = np.where(lost[moves], theme.GREY, theme.BLUE)
    arrows = pitch_map.arrows(*_ends(rows[moves]), colours, 1.2, opacity=0.75 if len(rows) < 60 else 0.4)
    told = {name: [theme.text(it) for it in rows[name]] for name in ("heading", "hover")}
    dots = marks.dots(rows["x"], rows["y"], [styles[it] for it in kinds], 7 + 4 * goal, 0.85, id=rows["id"], **told)
    return pitch_map.whole([*arrows, dots])


def density(x: np.ndarray, y: np.ndarray) -> Spec:
    placed = ~np.isnan(x + y)
    counts, along, across = np.histogram2d(x[placed], y[placed], _CELLS, ((0, pitch.LENGTH_M), (0, pitch.WIDTH_M)))
    i, j = np.nonzero(counts)
    cells = {"x": along[i], "x2": along[i + 1], "y": across[j], "y2": across[j + 1]}
    hover, depth = marks.written("{:,.0f}", counts[i, j]), 0.04 + 0.8 * counts[i, j] / max(counts.max(), 1)
    return pitch_map.whole(
        [marks.layer("rect", cells | {"hover": hover}, fill=theme.BLUE, opacity=depth.round(2))], mown=False
    )


def step_by_step(rows: pd.DataFrame) -> Spec:
    """`rows` are described and numbered. The team of those that are `own` attacks to the right."""
    rows = rows.dropna(subset=["x", "y"])
    turned = {
        name: rows[name].where(rows["own"], size - rows[name])
        for size, names in ((pitch.LENGTH_M, ("x", "end_x")), (pitch.WIDTH_M, ("y", "end_y")))
        for name in names
    }
    rows = rows.assign(**turned, colour=np.where(rows["own"], theme.BLUE, theme.ORANGE))
    layers = []
    for carried, moves in rows[_travels(rows)].groupby(rows["type"] == "dribble"):
        layers += pitch_map.arrows(*_ends(moves), moves["colour"], 2, strokeDash=(2, 3) if carried else ())
    styles = [Style(colour, team) for colour, team in zip(rows["colour"], rows["team"].fillna(""), strict=True)]
    told = {
        "heading": [theme.text(it) for it in rows["player"].fillna("")],
        "hover": list(map(theme.text, rows["what"])),
    }
    numbers = {"fill": "white", "opacity": 1, "fontSize": 10, "fontWeight": "bold", "baseline": "middle"}
    layers.append(marks.dots(rows["x"], rows["y"], styles, 15, **told))
    covered = np.hypot(rows["x"].diff(-1), rows["y"].diff(-1)) < _DOT_M  # by the next
    layers.append(marks.words(dict(rows[["x", "y"]]) | told, rows["number"].astype("str").mask(covered, ""), **numbers))
    return pitch_map.whole(layers)


def _travels(rows: pd.DataFrame) -> pd.Series:
    return np.hypot(rows["end_x"] - rows["x"], rows["end_y"] - rows["y"]) > 1


def _ends(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series, pd.Series, pd.Series]:
    return rows["x"], rows["y"], rows["end_x"], rows["end_y"]
