"""Reading a chart's spec."""

import pandas as pd


def layers(chart, mark):
    """The rows of each layer of that mark, without the legend's."""
    chosen = [it for it in chart["layer"] if it["mark"]["type"] == mark and "x" in it["encoding"]]
    return [pd.DataFrame(it["data"]["values"]) for it in chosen]
