"""One number against another: curves, with a band or a guide, and clouds of dots."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec

_COLOURS = (theme.BLUE, theme.ORANGE, "#009e73", "#cc79a7", "#56b4e9", theme.GREY)
_SHAPES = ("circle", "square", "diamond", "triangle-left", "triangle-right", "cross")
MOST_LINES = len(_COLOURS)
_MOST_DOTS = 1_500


def lines(
    curves: Mapping[str, pd.Series],
    x_title: str,
    y_title: str,
    tick_formats: tuple[str, str] = ("", ""),
    dots: bool = False,
    guide: tuple[str, pd.Series] | None = None,
    band: tuple[pd.Series, pd.Series] | None = None,
    whole_x: bool = False,
    from_zero: bool = False,
) -> Spec:
    """Each series has its x as its index. `guide` is a named dotted line to compare with."""
    layers = [marks.band(band[0].index, *band, "95% band")] if band else []
    if guide:
        layers.append(marks.guide(guide[1].index, guide[1], guide[0]))
    named = len(layers) + len(curves) > 1
    x_format, y_format = tick_formats
    template = f"{{}}: {{:{x_format or '.4g'}}}, {{:{y_format or '.4g'}}}"
    for (name, curve), colour, shape in zip(curves.items(), _COLOURS, _SHAPES, strict=False):
        x, style = curve.index, Style(colour, name if named else "", shape)
        hover = template, [name] * len(x), x, curve
        layers.append(marks.line(x, curve, style))
        if dots:
            layers.append(marks.dots(x, curve, style, 7, hover=marks.written(*hover)))
        else:
            layers.append(marks.targets(x, curve, *hover))
    across, up = Axis(x_title, x_format, whole_numbers=whole_x), Axis(y_title, y_format, from_zero=from_zero)
    return theme.figure(layers, 360, across, up)


def scatter(
    points: pd.DataFrame, hover: str, x: Axis, y: Axis, guides: Sequence[Spec], colour: str = theme.BLUE
) -> Spec:
    """The columns of `points` are x, y and whatever else fills in `hover`. Of very many, a sample is drawn."""
    drawn = points.sample(min(len(points), _MOST_DOTS), random_state=0)
    columns = [column for _, column in drawn.items()]
    px, opacity = (8, 0.75) if len(drawn) < 150 else (5, 0.5)
    dots = marks.dots(columns[0], columns[1], Style(colour), px, opacity, hover=marks.written(hover, *columns))
    return theme.figure([dots, *guides], 340, x, y)


def cloud(x: pd.Series, y: pd.Series, x_title: str, y_title: str) -> Spec:
    points = pd.DataFrame({"x": x.to_numpy(), "y": y.to_numpy()})
    return scatter(points, "{:.4g}: {:.2f}", Axis(x_title), Axis(y_title), [marks.rule(theme.FAINT, y=0)])
