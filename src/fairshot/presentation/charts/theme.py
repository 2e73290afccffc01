"""The one look of all charts: colours that colour-blind readers can tell apart, axes, legends and room for names.

A chart is a Vega-Lite spec, as plain JSON. Names from files are values in it, and never fields or expressions.
"""

import re
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fairshot.presentation.typography import typeset

Spec = dict[str, Any]  # of a chart, or of one of its layers

BLUE, ORANGE, PURPLE, GREY = "#2b83c9", "#e07b00", "#b0509a", "#8a919c"
GRASS, CHALK = "#2e965a", "rgba(104,150,122,0.8)"
FAINT = "rgba(138,145,156,0.45)"
PALE_BLUE = "rgba(43,131,201,0.18)"
_LEGEND_PX, _STAMP_PX = 40, 18
LETTER_PX = 6  # about, on average
PAPER_PX = 430  # the width of a chart that has no page around it
WIDE_PX = 560  # from which titles and names are written out on one line
# Naming `width` has it worked out again when the page is resized.
_ROOM = {"name": "room", "expr": f"width >= 0 && containerSize()[0] || {PAPER_PX}"}
_UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")  # in XML
_RENUMBERED = re.compile(r"^(param|view)(?=_\w+$)")  # by Streamlit, wherever in a spec they stand
_CONFIG: Spec = {
    "mark": {"aria": False, "tooltip": None},  # or each mark would carry its data into a report
    "view": {"stroke": None},
    "axis": {"domain": False, "ticks": False, "labelFontSize": 12, "labelPadding": 6, "labelSeparation": 8}
    | {"titleFontSize": 13, "titleFontWeight": "normal", "titlePadding": 8, "labelOverlap": True},
    "legend": {"orient": "top", "offset": 8, "padding": 0, "labelFontSize": 12, "columnPadding": 14}
    | {"symbolStrokeWidth": 2, "symbolOpacity": 1, "titleFontSize": 12, "titleFontWeight": "normal"},
}


def text(words: object) -> str:
    """Every name from a file passes through here."""
    return _RENUMBERED.sub("\\1\u2060", typeset(_UNWRITABLE.sub(" ", str(words))))


@dataclass(frozen=True)
class Axis:
    title: str = ""
    format: str = ""  # of its values; ticks take only the per cent sign, and as many decimals as tell them apart
    limits: Sequence[Any] | None = None
    ticks: Mapping[float, str] | None = None
    from_zero: bool = False
    whole_numbers: bool = False
    grid: bool = True
    scale: Spec = field(default_factory=dict)  # anything else that Vega-Lite's takes

    def around(self, values: set[float]) -> "Axis":
        """Vega cannot label an axis that has only one value on it."""
        if self.limits or len(values) != 1:
            return self
        [value] = values
        room = 1 if self.whole_numbers else abs(value) / 10 or 1
        return replace(self, limits=(0 if self.from_zero else value - room, value + room))

    def encoding(self, channel: str) -> Spec:
        across = channel == "x"
        wrapped = f"room < {WIDE_PX} ? 1 : 0" if across else 1
        axis: Spec = {
            "title": {"expr": f"{channel}_axis.title[{wrapped}]"} if self.title else None,
            "format": "%" if self.format.endswith("%") else ",f",
            "tickCount": {"expr": "max(width / 65, 4)" if across else "height / 55"},
            "titleAnchor": {"expr": "width < 220 ? 'end' : 'middle'"} if across else "middle",
            "grid": self.grid,
        }
        if self.whole_numbers:
            axis |= {"tickMinStep": 1, "labelExpr": "datum.value % 1 ? '' : format(datum.value, ',d')"}
        if self.ticks is not None:
            label = f"{channel}_axis.labels[indexof({channel}_axis.ticks, datum.value)]"
            axis |= {"values": list(map(float, self.ticks)), "labelExpr": label, "tickCount": 99}
        scale: Spec = {"zero": self.from_zero, "nice": self.from_zero, "padding": 0 if self.from_zero else 10}
        if self.limits:
            scale = {"domain": [end if isinstance(end, dict) else float(end) for end in self.limits], "nice": False}
        return {"axis": axis, "scale": {"zero": False} | scale | self.scale}

    def words(self, channel: str) -> Spec:
        """The parameter from which the axis reads them: its title on one line and on several, and its ticks."""
        title = [text(self.title), list(map(text, textwrap.wrap(self.title, 36)))]
        ticks = self.ticks or {}
        value = {"title": title, "ticks": list(map(float, ticks)), "labels": list(map(text, ticks.values()))}
        return {"name": f"{channel}_axis", "value": value}


def figure(layers: Sequence[Spec], height: int, x: Axis, y: Axis, legend_at: str = "end") -> Spec:
    """The layers, of `marks`, from the bottom up. Those with a name get a key in the legend."""
    axes = {name: axis.around(_values(layers, name)).encoding(name) for name, axis in (("x", x), ("y", y))}
    keys = {name: key for layer in layers for name, key in layer.pop("keys", {}).items()}
    for layer in layers:
        for channel, axis in axes.items():
            if "field" in layer["encoding"].get(channel, ()):
                layer["encoding"][channel] |= axis
    return {
        "height": height,
        "autosize": {"type": "fit", "contains": "padding"},
        "padding": dict.fromkeys(("left", "right", "top", "bottom"), 5),
        "params": [_ROOM, x.words("x"), y.words("y")],
        "layer": [*layers, _legend(keys)] if keys else list(layers),
        "config": _CONFIG | {"legend": {**_CONFIG["legend"], "layout": {"top": {"anchor": legend_at}}}},
    }


def rows_axis(rows: int, grid: bool = False) -> Axis:
    """Row 0 is on top."""
    return Axis(limits=(rows - 0.4, -0.6), ticks=dict.fromkeys(range(rows), "") if grid else {})


def to_scale(layers: Sequence[Spec], height: int, across: tuple[float, float], up: tuple[float, float]) -> Spec:
    """A metre is as long across as up, at any width. Spare room goes to the sides, or below."""
    (left, right), (bottom, top) = across, up
    px_per_m = f"min(width / {abs(right - left)}, height / {top - bottom})"
    middle, half = (left + right) / 2, f"{1 if right > left else -1} * width / {px_per_m} / 2"
    x = Axis(limits=[{"expr": f"{middle} {sign} ({half})"} for sign in "-+"], ticks={})
    y = Axis(limits=[{"expr": f"{top} - height / {px_per_m}"}, top], ticks={})
    return figure(layers, height, x, y, "middle") | {"usermeta": {"aspect": float((top - bottom) / abs(right - left))}}


def snug(chart: Spec) -> Spec:
    """One that is drawn to scale, no taller than its width calls for. On a phone it would leave a gap below."""
    around_px = 14 + _LEGEND_PX * has_legend(chart) + _STAMP_PX * ("title" in chart)
    height = f"min({chart['height']}, ceil(containerSize()[0] * {chart['usermeta']['aspect']}) + {around_px})"
    return chart | {"params": [{"name": "height", "expr": f"width >= 0 && {height}"}, *chart["params"]]}


def has_legend(chart: Spec) -> bool:
    return any("legend" in layer["encoding"].get("shape", ()) for layer in chart.get("layer", ()))


def stamp(chart: Spec, words: str) -> None:
    """A label that stays on the chart when it is saved as a picture."""
    looks = {"fontSize": 11, "fontWeight": "normal", "color": GREY}
    chart["height"] += _STAMP_PX * ("title" not in chart)
    chart["title"] = {"text": text(words), "orient": "bottom", "anchor": "end", "offset": 6, **looks}


def _values(layers: Sequence[Spec], channel: str) -> set[float]:
    rows = [row for layer in layers for row in layer["data"]["values"]]
    return {row.get(end) for end in (channel, f"{channel}2") for row in rows} - {None}


def _width_px(name: str) -> int:
    return sum(LETTER_PX * (1 + (unicodedata.east_asian_width(letter) in "WF")) for letter in name)


def _legend(keys: Mapping[str, Spec]) -> Spec:
    """A layer without data, whose scales lead from each name to its looks."""
    widths_px = [36 + _width_px(name) for name in keys]
    columns = f"room > {sum(widths_px)} ? {len(keys)} : max(floor(room / {max(widths_px)}), 1)"
    legend = {"title": None, "columns": {"expr": columns}, "labelLimit": {"expr": "room - 50"}}
    encoding = {
        look: {
            "field": "name",
            "type": "nominal",
            "scale": {"domain": list(keys), "range": [key[look] for key in keys.values()]},
            "legend": legend,
        }
        for look in ("shape", "fill", "stroke")
    }
    return {"data": {"values": []}, "mark": {"type": "point"}, "encoding": encoding}
