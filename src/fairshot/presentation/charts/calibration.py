"""The calibration diagram: do shots rated at 20% go in one time in five?"""

import pandas as pd

from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis, Spec


def calibration_diagram(
    bins: pd.DataFrame, provider_bins: pd.DataFrame | None, provider: str, model: str = "In use", unit: str = "xG"
) -> Spec:
    """With the number of shots in each bin in a panel below."""
    top = 1.08 * max(
        bins["high"].max(), bins["predicted"].max(), 0 if provider_bins is None else provider_bins["predicted"].max()
    )
    layers = [
        marks.guide([0, top], [0, top], "Perfect"),
        marks.band(bins["predicted"], bins["low"], bins["high"], "95% band"),
        *([] if provider_bins is None else _curve(provider_bins, Style(theme.ORANGE, provider, "square", hollow=True))),
        *_curve(bins, Style(theme.BLUE, model)),
    ]
    across = Axis(f"{unit} (mean of the bin)", "%", (0, top), grid=False)
    upper = Axis("Share scored", "%", (0, top), scale={"range": [{"expr": "0.75 * height"}, 0]})
    chart = theme.figure(layers, 440, across, upper)

    columns = {"x": bins["predicted"], "y": bins["count"], "y2": 0, "hover": marks.written("{:,} shots", bins["count"])}
    counts = marks.layer("rule", columns, stroke=theme.BLUE, strokeWidth=4)
    counts["encoding"]["x"] |= across.encoding("x")
    counts["encoding"]["y"] |= {
        "scale": {"range": [{"expr": "height"}, {"expr": "0.82 * height"}]},
        "axis": {"title": "Shots", "tickCount": 2, "orient": "left", "grid": True},
    }
    return chart | {"layer": [{"layer": chart["layer"]}, counts], "resolve": {"scale": {"y": "independent"}}}


def _curve(bins: pd.DataFrame, style: Style) -> list[Spec]:
    x, y = bins["predicted"], bins["observed"]
    hover = marks.written("xG {:.1%}, scored {:.1%}: {:,} of {:,} shots", x, y, bins["successes"], bins["count"])
    dots = marks.dots(x, y, style, 7, heading=theme.text(style.name), hover=hover)
    return [marks.line(x, y, style, 1.5, clip=True), dots]
