"""What `still.py` can redraw. Anything else is refused, since a picture that left it out would look right."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import plotly.graph_objects as go

SYMBOLS = {"circle": "o", "diamond": "D", "square": "s", "triangle-left": "<", "triangle-right": ">", "line-ns": "|"}
DASHES = {"solid": "-", "dot": ":", "dash": "--"}
Allowed = Mapping[str, Collection[Any] | None]  # by property, its values; None is any


class NotDrawable(NotImplementedError):
    """A chart uses something that a report cannot show. Draw it in `still.py`, and list it here."""


def _any(properties: str) -> dict[str, None]:
    return dict.fromkeys(properties.split())


# These act only under a pointer, or only set how much room a part takes, so a still picture needs none of them.
_IGNORED = re.compile(
    r"(hover\w+|customdata|unselected|cliponaxis|template|margin|legend|title\.(?!text)\w+|error_x\.thickness"
    r"|[xy]axis2?\.(automargin|fixedrange|constrain|constraintoward)|coloraxis\.colorbar\.(thickness|len))(\.|$)"
)
_LINE: Allowed = _any("line.color line.width") | {"line.dash": DASHES}
_TRACE: Allowed = {
    **_any("type x y name showlegend text marker.color error_x.array error_x.arrayminus error_x.color"),
    "yaxis": ("y", "y2"),
    "error_x.width": (0,),
}
_TRACES: Mapping[str, Allowed] = {
    "scatter": {
        **_TRACE,
        **_LINE,
        **_any("fillcolor marker.size marker.opacity marker.line.color marker.line.width"),
        "mode": ("lines", "markers", "lines+markers", "markers+text"),
        "fill": ("toself",),
        "marker.symbol": (*SYMBOLS, *(f"{symbol}-open" for symbol in SYMBOLS)),
        "marker.coloraxis": ("coloraxis",),
        "textposition": ("middle left", "middle right"),
    },
    "bar": {**_TRACE, **_any("base width"), "orientation": ("h", "v"), "textposition": ("outside",)},
    "heatmap": {**_any("type x y z zmin zmax colorscale showscale text"), "texttemplate": ("%{text}",)},
}
_SHAPE: Allowed = {
    **_LINE,
    **_any("x0 x1 y0 y1"),
    "type": ("line",),
    "xref": ("x", "paper", "x domain"),
    "yref": ("y", "paper", "y domain"),
}
_ANNOTATION: Allowed = {
    **_any("x y text font.color"),
    **{name: _SHAPE[name] for name in ("xref", "yref")},
    "showarrow": (False,),
    "xanchor": ("left", "center", "right"),
    "yanchor": ("top", "middle", "bottom"),
}
_AXIS: Allowed = {
    **_any("title.text range tickvals ticktext dtick nticks visible showgrid zeroline zerolinecolor"),
    "tickformat": ("", *(f".{decimals}{kind}" for decimals in range(6) for kind in "f%")),
    "rangemode": ("tozero",),
}
_LAYOUT: Allowed = {
    **{f"{axis}.{name}": values for axis in ("xaxis", "yaxis", "yaxis2") for name, values in _AXIS.items()},
    **_any("height showlegend title.text bargap shapes annotations yaxis.domain yaxis2.domain"),
    **{f"coloraxis.{name}": None for name in ("colorscale", "cmin", "cmax")},
    **{f"coloraxis.colorbar.{name}": None for name in ("tickvals", "ticktext", "title.text")},
    "xaxis.side": ("top",),
    "xaxis.anchor": ("y2",),
    "yaxis.scaleanchor": ("x",),
    "yaxis2.side": ("right",),
    "yaxis2.overlaying": ("y",),
}


def check(chart: go.Figure) -> None:
    layout = chart.layout
    _check("layout", layout, _LAYOUT)
    for trace in chart.data:
        refuse_if(trace.type not in _TRACES, f"a {trace.type} trace")
        needs = {"scatter": ["x", "y", "mode"], "bar": ["x", "y"], "heatmap": ["z", "colorscale"]}[trace.type]
        _check(trace.type, trace, _TRACES[trace.type], needs)
    for shape in layout.shapes:
        _check("shape", shape, _SHAPE, ["type", "x0", "x1", "y0", "y1"])
    for annotation in layout.annotations:
        _check("annotation", annotation, _ANNOTATION, ["x", "y", "text", "showarrow"])
    on_paper = any(it.yref == "paper" for it in (*layout.shapes, *layout.annotations))
    refuse_if(on_paper and layout.yaxis.domain is not None, "a shape or an annotation across two panels")


def refuse_if(used: bool, what: str) -> None:
    if used:
        raise NotDrawable(f"A report cannot draw {what}.")


def _check(what: str, part: Any, allowed: Allowed, needs: Collection[str] = ()) -> None:
    given = dict(_flat(part.to_plotly_json()))
    for name in needs:
        refuse_if(name not in given, f"a {what} without {name}")
    for name, value in given.items():
        if _IGNORED.match(name):
            continue
        refuse_if(name not in allowed, f"{what}.{name}")
        if (values := allowed[name]) is not None:
            for each in [value] if isinstance(value, str | int | float) else value:
                refuse_if(each not in values, f"{what}.{name} = {each}")


def _flat(properties: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in properties.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        elif value is not None:
            yield f"{prefix}{name}", value
