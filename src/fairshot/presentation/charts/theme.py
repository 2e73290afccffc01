"""The one look of all charts: colours that colour-blind readers can tell apart, on light and on dark."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from fairshot.presentation.typography import typeset

BLUE, ORANGE, GREY = "#2b83c9", "#e07b00", "#8a919c"
FAINT = "rgba(138,145,156,0.45)"
PALE_BLUE = "rgba(43,131,201,0.18)"


def text(words: object) -> str:
    """Plotly draws HTML tags, and fills in %{...}, in any label. Every name from a file passes through here."""
    return html.escape(typeset(str(words)), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def rows_axis(labels: Sequence[str], **more: Any) -> dict[str, Any]:
    """A y axis with a row for each label, the first on top. The labels are markup: names go through `text` first."""
    rows = len(labels)
    return {"tickvals": list(range(rows)), "ticktext": labels, "range": [rows - 0.4, -0.6], "zeroline": False, **more}


def figure(height: int, **layout: Any) -> go.Figure:
    defaults = {
        "template": "none",
        "margin": {"l": 8, "r": 8, "t": 34, "b": 8},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "xaxis": {"automargin": True, "fixedrange": True},
        "yaxis": {"automargin": True, "fixedrange": True},
    }
    return go.Figure(layout=defaults).update_layout(height=height, **layout)


def stamped(chart: go.Figure, words: str) -> go.Figure:
    """With a label that stays on the chart when it is saved as an image."""
    corner = {"x": 0.99, "xanchor": "right", "y": 0.005, "yanchor": "bottom", "yref": "container", "automargin": True}
    return chart.update_layout(title={"text": text(words), "font": {"size": 11, "color": GREY}, **corner})
