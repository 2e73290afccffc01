"""The layers that charts are made of. Any other of Vega-Lite's marks is one call of `layer`."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairshot.presentation.charts import theme
from fairshot.presentation.charts.theme import Spec

PICKABLE = "pickable"  # the name of the layer whose rows have an `id`
TICK = "M0,-1V1"
# Each starts with a move from top to bottom, which gives it the height of the other keys in a legend.
_SOLID_KEY, _DOTTED_KEY, _SPAN_KEY = (
    f"M0,-1M0,1M-1.3,{path}" for path in ("0h2.6", "0h.4m.7,0h.4m.7,0h.4", "-.5h2.6v1h-2.6z")
)
_MOST_TARGETS = 200
_PHONE_PX = 390
_CLOSING_NUMBER = re.compile(r" \(?[-+]?\d[\d.,]{0,9}\D{0,5}$")  # which a shortened label keeps whole


@dataclass(frozen=True)
class Style:
    colour: str
    name: str = ""  # in the legend
    shape: str = "circle"
    hollow: bool = False

    @property
    def looks(self) -> Spec:
        outlined = self.hollow or self.shape == TICK
        fill, stroke = ("transparent", self.colour) if outlined else (self.colour, "transparent")
        return {"shape": self.shape, "fill": fill, "stroke": stroke}


def layer(mark: str, columns: Mapping[str, Any], **looks: Any) -> Spec:
    """`columns` are places (`x`, `y`, `x2`, `y2`), a `hover` text under its `heading`, and the `id` that a click picks.

    `looks` are the mark's properties. A column or a look is one value, or one for each row.
    """
    varying = {look: values for look, values in looks.items() if pd.api.types.is_list_like(values)}
    varying = {look: values for look, values in varying.items() if not isinstance(values, dict | tuple)}
    given = {name: values for name, values in (dict(columns) | varying).items() if values is not None}
    arrays = np.broadcast_arrays(*(np.atleast_1d(np.asarray(values)) for values in given.values()))
    rows = pd.DataFrame(dict(zip(given, arrays, strict=True)))
    encoding: Spec = {name: {"field": name, "type": "quantitative", "stack": None} for name in "xy" if name in rows}
    encoding |= {name: {"field": name} for name in ("x2", "y2") if name in rows}
    if "heading" in rows:
        encoding["tooltip"] = [{"field": "heading", "title": "title"}, {"field": "hover", "title": " "}]
    elif "hover" in rows:
        encoding["tooltip"] = {"field": "hover"}
    return {
        "data": {"values": json.loads(rows.to_json(orient="records"))},
        "mark": {"type": mark} | looks | {look: {"expr": f"datum.{look}"} for look in varying},
        "encoding": encoding,
    } | ({"name": PICKABLE} if "id" in rows else {})


def written(template: str, *columns: Any) -> list[str]:
    """Our own `template`, filled in for each row. Names go into the columns."""
    rows = zip(*(np.asarray(column, dtype=object) for column in columns), strict=True)
    filled = (template.format(*(np.nan if it is None or it is pd.NA else it for it in row)) for row in rows)
    return list(map(theme.text, filled))


def dots(x: Any, y: Any, style: Style | Sequence[Style], px: Any = 9, opacity: Any = 1, **columns: Any) -> Spec:
    """In one style, or in one for each dot. A filled dot has an unseen rim, which makes it easier to point at."""
    if isinstance(style, Style):
        styles, looks = [style] * bool(np.size(x)), style.looks
    else:
        styles = list(style)
        looks = {look: [it.looks[look] for it in styles] for look in ("shape", "fill", "stroke")}
    rim = {"expr": "datum.stroke == 'transparent' ? 8 : 1.2"}
    columns |= {"x": x, "y": y, "stroke": looks["stroke"]}
    size = np.round(np.square(px)).tolist() if np.ndim(px) else px**2
    drawn = layer("point", columns, size=size, opacity=opacity, strokeWidth=rim, **looks)
    return drawn | {"keys": {theme.text(it.name): it.looks for it in dict.fromkeys(styles) if it.name}}


def targets(x: Any, y: Any, template: str, *columns: Any) -> Spec:
    """Unseen dots along a line, for the pointer to find. Their text is as from `written`."""
    x, y, *some = (np.asarray(column)[:: 1 + len(x) // _MOST_TARGETS] for column in (x, y, *columns))
    return layer("circle", {"x": x, "y": y, "hover": written(template, *some)}, size=500, opacity=0)


def line(x: Any, y: Any, style: Style, px: float = 2, dotted: bool = False, **looks: Any) -> Spec:
    """Through the points in their order, with a gap at each that is missing."""
    looks |= {"stroke": style.colour, "strokeWidth": px, "strokeJoin": "round", "strokeDash": (2, 3) if dotted else ()}
    drawn = layer("line", {"x": x, "y": y}, order=False, **looks)
    return drawn | _key(style.name, _DOTTED_KEY if dotted else _SOLID_KEY, "transparent", style.colour)


def guide(x: Any, y: Any, name: str = "") -> Spec:
    """A dotted line to compare with."""
    return line(x, y, Style(theme.GREY, name), 1.3, dotted=True)


def band(x: Any, low: Any, high: Any, name: str, fill: str = theme.PALE_BLUE, edge: str = theme.PALE_BLUE) -> Spec:
    looks = {"fill": fill, "stroke": edge, "strokeWidth": 1 if len(x) > 1 else 12, "orient": "vertical"}
    return layer("area", {"x": x, "y": high, "y2": low}, order=False, **looks) | _key(name, "square", fill, edge)


def spans(low: Any, high: Any, y: Any, colour: Any, px: float = 2, name: str = "") -> Spec:
    """Intervals, lying down. One that lacks an end is left out."""
    low = np.where(pd.isna(np.asarray(high)), np.nan, low)
    drawn = layer("rule", {"x": low, "x2": high, "y": y}, stroke=colour, strokeWidth=px)
    return drawn | _key(name, _SPAN_KEY, colour, "transparent")


def rule(colour: str = theme.GREY, px: float = 1, **at: float) -> Spec:
    """Right across the chart, at an `x` or at a `y`."""
    return layer("rule", at, stroke=colour, strokeWidth=px)


def words(columns: Mapping[str, Any], texts: Any, **looks: Any) -> Spec:
    """In the colour of the page's text, on light and on dark."""
    ink = {"fill": "currentColor", "opacity": 0.75, "fontSize": 12}
    return layer("text", columns, text=list(texts), **ink | looks)


def row_labels(labels: Sequence[str], y: Any = None, side: str = "left", share: float = 0.52, **looks: Any) -> Spec:
    """Beside the chart, in about a `share` of its width. One that had to be shortened is whole under the pointer."""
    whole = [theme.text(label) for label in labels]
    letters = int(share * _PHONE_PX / theme.LETTER_PX)
    columns = {
        "y": range(len(whole)) if y is None else y,
        "hover": whole,
        "short": [theme.text(_shortened(str(label), letters)) for label in labels],
    }
    place = {"x": -7, "align": "right"} if side == "left" else {"x": {"expr": "width + 7"}, "align": "left"}
    wide = f"room >= {theme.WIDE_PX}"
    limit = {"expr": f"{share} * ({wide} ? 1.2 * room : max(room, {_PHONE_PX}))"}
    drawn = words(columns, whole, limit=limit, **place, **looks)
    fits = f"{wide} || length(datum.text) * {theme.LETTER_PX} < {share} * room"
    drawn["mark"]["text"] = {"expr": f"{fits} ? datum.text : datum.short"}
    return drawn


def _shortened(label: str, letters: int) -> str:
    if len(label) <= letters:
        return label
    end = number[0] if (number := _CLOSING_NUMBER.search(label)) else label[-4:]
    return f"{label[: letters - len(end) - 1]}…{end}"


def _key(name: str, shape: str, fill: str, stroke: str) -> Spec:
    return {"keys": {theme.text(name): {"shape": shape, "fill": fill, "stroke": stroke}} if name else {}}
