"""Charts as they are redrawn for a report: where each thing lands, and what is refused."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from fairshot.features.team_effects import charts as belief_charts
from fairshot.presentation.charts import shap_plots, still, theme
from fairshot.presentation.charts.drawable import NotDrawable
from fairshot.presentation.charts.lines import lines
from fairshot.presentation.charts.ranges import ranges


def square():
    """From 0 to 10 across, and from 100 to 200 up."""
    chart = theme.figure(300, xaxis_range=[0, 10], yaxis_range=[100, 200])
    return chart.add_scatter(x=[1], y=[110], mode="markers")


def drawn(chart):
    figure = still.redrawn(chart)
    figure.draw_without_rendering()
    return figure.axes[0]


def in_data(axes, artist, points):
    return (artist.get_transform() - axes.transData).transform(points)


def ticks(axis):
    low, high = sorted(axis.get_view_interval())
    pairs = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
    return {label.get_text(): at for at, label in pairs if low <= at <= high}


@pytest.mark.parametrize(
    ("add", "ends"),
    [
        (lambda it: it.add_hline(y=130), [[0, 130], [10, 130]]),
        (lambda it: it.add_vline(x=4), [[4, 100], [4, 200]]),
        (lambda it: it.add_shape(type="line", x0=0, x1=0.5, xref="paper", y0=170, y1=170), [[0, 170], [5, 170]]),
        (lambda it: it.add_shape(type="line", x0=2, x1=2, y0=0.5, y1=1, yref="paper"), [[2, 150], [2, 200]]),
        (lambda it: it.add_shape(type="line", x0=2, x1=6, y0=120, y1=180), [[2, 120], [6, 180]]),
    ],
)
def test_a_line_runs_between_its_ends(add, ends):
    axes = drawn(add(square()))
    [line] = axes.lines
    assert in_data(axes, line, line.get_xydata()) == pytest.approx(np.array(ends))


def test_a_heat_maps_cells_lie_at_their_own_x_and_y():
    chart = theme.figure(300).add_heatmap(
        x=[10, 20, 40], y=["Low", "High"], z=[[0, 1, 2], [3, None, 6]], colorscale=["rgb(255,255,255)", "#000000"]
    )
    axes = drawn(chart.update_traces(text=[list("abc"), list("def")], texttemplate="%{text}"))
    [mesh] = axes.collections
    corners = mesh.get_coordinates()
    assert (list(corners[0, :, 0]), list(corners[:, 0, 1])) == ([5, 15, 30, 50], [-0.5, 0.5, 1.5])
    assert mesh.get_facecolors()[[0, 3, 5], 0] == pytest.approx([1, 0.5, 0], abs=0.01)
    assert mesh.get_facecolors()[4, 3] == 0
    assert ticks(axes.yaxis) == {"Low": 0, "High": 1} and not axes.yaxis_inverted()
    assert {it.get_text(): it.get_position() for it in axes.texts}["f"] == (40, 1)
    assert b"<svg" in still.svg(chart)


def test_dots_and_bands_are_on_their_own_rows_with_the_first_on_top():
    rows = pd.DataFrame({"label": ["A", "B"], "value": [0.5, 1.5], "low": [0.2, 1.1], "high": [0.9, 1.6]})
    axes = drawn(ranges(rows, "Ratio", "Dots", "Bands", 1))
    band, line = axes.lines
    assert axes.collections[0].get_offsets().tolist() == [[0.5, 0], [1.5, 1]]
    assert band.get_xydata()[[0, 1, 3, 4]].tolist() == [[0.2, 0], [0.9, 0], [1.1, 1], [1.6, 1]]
    assert list(line.get_xdata()) == [1, 1] and ticks(axes.yaxis) == {"A": 0, "B": 1} and axes.yaxis_inverted()


def test_a_waterfalls_bars_start_where_the_last_ended():
    axes = drawn(shap_plots.waterfall(-2, pd.Series({"near": 1.5, "head": -0.5})))
    assert [(it.get_x(), it.get_width(), it.get_center()[1]) for it in axes.patches] == [(-2, 1.5, 1), (-0.5, -0.5, 2)]
    assert {it.get_text(): it.get_ha() for it in axes.texts}["-0.50"] == "right"


def test_a_shortened_label_keeps_its_number_whole():
    axes = drawn(shap_plots.waterfall(-2, pd.Series({"The keeper's distance from the ball: 16.7 m": 1.0})))
    assert list(ticks(axes.yaxis))[1] == "The keeper's distance from… 16.7 m"


def test_an_annotation_stands_over_its_line():
    axes = drawn(belief_charts.shares(pd.Series(np.linspace(0, 0.4, 99)), "Share", 0.25))
    [words] = axes.texts
    assert words.get_text() == "What happened"
    assert in_data(axes, words, words.get_position()) == pytest.approx([0.25, axes.get_ylim()[1]])


@pytest.mark.parametrize("style", [".0%", ".1%"])
def test_a_tick_says_where_it_is(style):
    axes = drawn(lines({"a": pd.Series([5.0, 6], [0, 0.022])}, "x", "y", (style, "")).update_yaxes(rangemode="tozero"))
    across = ticks(axes.xaxis)
    assert len(across) > 3 and [float(it[:-1]) / 100 for it in across] == pytest.approx(list(across.values()))
    assert axes.get_ylim()[0] <= 0


@pytest.mark.parametrize(
    "change",
    [
        lambda it: it.add_trace(go.Pie(values=[1, 2])),
        lambda it: it.add_scatter(x=[1], y=[1]),
        lambda it: it.add_scatter(x=["1", "2"], y=[1, 2], mode="lines"),
        lambda it: it.add_scatter(x=pd.date_range("2024", periods=2), y=[1, 2], mode="lines"),
        lambda it: it.update_traces(line_shape="hv"),
        lambda it: it.update_traces(fill="tozeroy"),
        lambda it: it.update_traces(error_y_array=[1]),
        lambda it: it.update_traces(marker_color=[0.5]),
        lambda it: it.update_traces(marker_symbol="star"),
        lambda it: it.update_traces(visible=False),
        lambda it: it.add_bar(x=[1], y=[1]).add_bar(x=[1], y=[2]),
        lambda it: it.add_vrect(1, 2),
        lambda it: it.add_shape(type="line", x0=1, x1=2, y0=0, y1=1, yref="paper"),
        lambda it: it.add_annotation(x=1, y=110, text="With an arrow"),
        lambda it: it.update_xaxes(type="log"),
        lambda it: it.update_xaxes(tickformat="$,d"),
        lambda it: it.update_yaxes(autorange="reversed"),
        lambda it: it.add_layout_image(source="data:,"),
    ],
)
def test_what_is_not_drawn_is_refused(change):
    with pytest.raises(NotDrawable):
        still.svg(change(square()))
