"""A chart as a picture: Vega draws the same spec as on the page, with no browser and no request."""

import base64
import functools
import io
import json
import re
import threading

from PIL import Image

from fairshot.presentation.charts import theme
from fairshot.presentation.charts.theme import Spec

_ON_PAPER = {
    "font": "Arial, Helvetica, Liberation Sans, sans-serif",  # of the same widths, so labels fit as measured
    "axis": {"gridColor": "#e6e9ed", "labelColor": "#404040", "titleColor": "#404040"},
    "legend": {"labelColor": "#404040", "titleColor": "#404040"},
}
_TIGHTER = 0.87  # than on screen, in height
_LEGEND_PX, _STAMP_PX = 55, 15
_DOWNLOAD_PX = 720
_LONGEST_MARKS = 30_000  # in letters of SVG; beyond this a picture of a layer is smaller than the layer
_MARKS = re.compile(r'(<g class="mark-(?:symbol|rect|rule|line) role-mark[^>]*(?<!/)>)(.*?)(?=</g>)')
_NUMBERED = re.compile(r'(<\w+ id="|="url\(#)((?:clip|gradient_)\d+)(?=[")][^<>]*>)')
# Vega may shorten a label in the middle of an emoji or a rare Han letter, which vl-convert cannot then measure.
# Letters of the private use area stand in for them while it draws.
_FIRST_STAND_IN = 0xE000
_NEEDS_STAND_IN = re.compile("[\ue000-\uf8ff\U00010000-\U0010ffff]")
_one_at_a_time = threading.Lock()  # vl-convert has one JavaScript engine for the process


def svg(chart: Spec) -> bytes:
    """For a report. Its text stays text, so the reader's own fonts draw any script."""
    height = round(_TIGHTER * chart["height"])
    drawing = _drawn(chart, theme.PAPER_PX, height)
    return _MARKS.sub(functools.partial(_flattened, height=chart["height"]), drawing).encode()


def png(chart: Spec) -> bytes:
    room = {"name": "room", "value": _DOWNLOAD_PX}
    params = [room if it["name"] == "room" else it for it in chart.get("params", ())]
    return _pixels(_drawn(chart | {"params": params}, _DOWNLOAD_PX, chart["height"]), 2)


def _drawn(chart: Spec, width: int, height: int) -> str:
    if aspect := chart.get("usermeta", {}).get("aspect"):
        height = round(aspect * width) + (_LEGEND_PX if theme.has_legend(chart) else _STAMP_PX)
    sized = chart | {"width": width, "height": height}
    if "layer" in chart:  # without those that are only there for the pointer
        sized["layer"] = [it for it in chart["layer"] if it.get("mark", {}).get("opacity") != 0]
    spec = json.dumps(sized, ensure_ascii=False)
    letters = dict(enumerate(sorted(set(_NEEDS_STAND_IN.findall(spec))), _FIRST_STAND_IN))
    spec = spec.translate({ord(letter): stand_in for stand_in, letter in letters.items()})
    with _one_at_a_time:
        import vl_convert

        drawing = vl_convert.vegalite_to_svg(spec, config=_ON_PAPER, allowed_base_urls=[]).translate(letters)
    # Vega goes on counting from the charts that it drew before, which would make equal reports differ.
    ids: dict[str, int] = {}
    return _NUMBERED.sub(lambda it: f"{it[1]}part{ids.setdefault(it[2], len(ids))}", drawing)


def _pixels(drawing: str, scale: float) -> bytes:
    with _one_at_a_time:
        import vl_convert

        return vl_convert.svg_to_png(drawing, scale)


def _flattened(layer: re.Match[str], height: int) -> str:
    group, marks = layer.groups()
    if len(marks) < _LONGEST_MARKS:
        return layer[0]
    width, height = theme.PAPER_PX + 20, height + 20
    size = f'width="{width}" height="{height}"'
    alone = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="-10 -10 {width} {height}" fill="none">'
    few_colours = io.BytesIO()
    Image.open(io.BytesIO(_pixels(f"{alone}{marks}</svg>", 1.7))).quantize().save(few_colours, "PNG")
    image = base64.b64encode(few_colours.getvalue()).decode()
    return f'{group}<image x="-10" y="-10" {size} xlink:href="data:image/png;base64,{image}"/>'
