"""Charts as Vega draws them for a report: where each thing lands, and that names stay text."""

import base64
import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import lxml.etree
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from fairshot.features.team_effects import charts as belief_charts
from fairshot.presentation.charts import export, marks, shap_plots, theme
from fairshot.presentation.charts.lines import lines
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.charts.theme import Axis
from fairshot.presentation.reports import report
from fairshot.presentation.view import Chart
from tests.charts import layers

ROWS = pd.DataFrame({"label": ["A", "B"], "value": [0.5, 1.5], "low": [0.2, 1.1], "high": [0.9, 1.6]})


def drawn(chart, kind):
    """The elements of a kind, such as "symbol role-mark" or "text role-axis-label", group by group."""
    return lxml.etree.fromstring(export.svg(chart)).xpath(f"//*[starts-with(@class, 'mark-{kind}')]")


def place(element):
    return [float(it) for it in re.match(r"translate\((.*?),(.*?)\)", element.get("transform")).groups()]


def x_scale(chart):
    """From pixels to the numbers that the ticks say."""
    ticks = drawn(chart, "text role-axis-label")[0]
    said = [float(it.text.replace("−", "-").rstrip("%")) for it in ticks]
    return np.polynomial.Polynomial.fit([place(it)[0] for it in ticks], said, 1)


def swarm(shots):
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(shots, 10)), columns=list("abcdefghij"))
    return shap_plots.beeswarm(values, values, values.astype(str))


def test_a_mark_that_no_chart_of_ours_uses_reaches_a_report():
    pie = marks.layer("arc", {"share": [1, 2, 3]})
    pie["encoding"]["theta"] = {"field": "share", "type": "quantitative"}
    image = report.picture(Chart("Pie", theme.figure([pie], 300, Axis(), Axis()))).image
    drawing = lxml.etree.fromstring(base64.b64decode(image.partition(",")[2]))
    assert len(drawing.xpath("//*[starts-with(@class, 'mark-arc')]/*[contains(@d, 'A')]")) == 3


def test_dots_and_bands_are_on_their_own_rows_with_the_first_on_top():
    chart = ranges(ROWS, "Ratio", "Dots", "Bands", 1)
    value, dots = x_scale(chart), np.array([place(it) for it in drawn(chart, "symbol role-mark")[0]])
    [line], bands = drawn(chart, "rule role-mark")
    assert value(dots[:, 0]) == pytest.approx([0.5, 1.5], abs=0.01) and dots[0, 1] < dots[1, 1]
    assert value(place(line)[0]) == pytest.approx(1, abs=0.01)
    ends = np.array([[place(it)[0], place(it)[0] + float(it.get("x2"))] for it in bands])
    assert value(ends) == pytest.approx(ROWS[["low", "high"]].to_numpy(), abs=0.01)
    labels = {it.text: place(it)[1] for it in drawn(chart, "text role-mark")[0]}
    assert [place(it)[1] for it in bands] == list(dots[:, 1]) == pytest.approx([labels["A"], labels["B"]], abs=5)


def test_a_waterfalls_bars_start_where_the_last_ended():
    chart = shap_plots.waterfall(-2, pd.Series({"near": 1.5, "head": -0.5}))
    assert layers(chart, "rect")[0][["x2", "x"]].to_numpy().tolist() == [[-2, -0.5], [-0.5, -1]]
    assert {it.text: it.get("text-anchor") for it in drawn(chart, "text role-mark")[0]}["−0.50"] == "end"


def test_a_shortened_label_keeps_its_number_whole():
    chart = shap_plots.waterfall(-2, pd.Series({"The keeper's distance from the ball: 16.7 m": 1.0}))
    assert re.search(">The keeper's distance[^<]*… 16.7 m<", export.svg(chart).decode())


def test_an_annotation_stands_over_its_line():
    chart = belief_charts.shares(pd.Series(np.linspace(0, 0.4, 99)), "Share", 0.25)
    [[words]] = drawn(chart, "text role-mark")
    assert words.text == "What happened" and place(words)[1] < 0
    assert x_scale(chart)(place(words)[0]) == pytest.approx(25, abs=0.3)


@pytest.mark.parametrize("style", [".0%", ".1%"])
def test_a_tick_says_where_it_is(style):
    chart = lines({"a": pd.Series([5.0, 6], [0, 0.022])}, "x", "y", (style, ""), dots=True, from_zero=True)
    across, up = drawn(chart, "text role-axis-label")
    assert len({it.text for it in across}) == len(across) > 3 and float(up[0].text) == 0
    assert x_scale(chart)(place(drawn(chart, "symbol role-mark")[0][1])[0]) == pytest.approx(2.2, abs=0.01)


def test_a_metre_is_as_long_across_as_up():
    chart = theme.to_scale([marks.dots([10, 20], [80, 90], Style(theme.BLUE))], 380, (69, -1), (60, 107))
    start, end = np.array([place(it) for it in drawn(chart, "symbol role-mark")[0]])
    assert (start - end)[0] == pytest.approx((start - end)[1]) and (start > end).all()


@pytest.mark.parametrize(
    "name", ["<img src=x onerror=a()>", "**x** \"a\" 'b' \\", "a.b[0]", "image", "constructor", "孫興慜"]
)
def test_a_name_stays_text_as_a_label_a_title_and_a_key(name):
    drawing = export.svg(ranges(ROWS.assign(label=name), name, name, "Bands"))
    assert list(lxml.etree.fromstring(drawing).itertext()).count(name) == 4


def test_a_report_holds_no_id_and_no_hover_text():
    dots = marks.dots(1, 2, Style(theme.BLUE), id="secret", heading="secret", hover="secret")
    assert b"secret" not in export.svg(theme.figure([dots], 300, Axis(), Axis()))


def test_the_same_chart_is_the_same_bytes_from_any_thread():
    pitch = theme.to_scale([marks.line([0, 1], [0, 1], Style(theme.GREY), clip=True)], 300, (0, 1), (0, 1))
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(export.svg, [pitch, swarm(50)] * 4))) == 2


def test_very_many_dots_make_a_small_picture_whose_words_stay_text():
    drawing = export.svg(swarm(2_000))
    assert len(drawing) < 300_000 and b">High<" in drawing


def test_a_chart_downloads_as_a_png():
    assert Image.open(io.BytesIO(export.png(ranges(ROWS, "Ratio", "Dots", "Bands")))).width == 1440


def test_a_page_does_not_load_the_converter():
    script = "import sys, fairshot.shell.frame; sys.exit('vl_convert' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_an_axis_with_one_value_on_it_says_that_value():
    chart = lines({"a": pd.Series([0.27], [1])}, "x", "y", dots=True, whole_x=True)
    across, up = drawn(chart, "text role-axis-label")
    assert [it.text for it in across if it.text] == ["0", "1", "2"] and 0.27 in [float(it.text) for it in up]


@pytest.mark.parametrize("name", ["𠮷" * 90, "a" + "😀" * 90])
def test_a_long_name_is_not_cut_in_the_middle_of_a_letter(name):
    assert name[:5] in export.svg(ranges(ROWS.assign(label=name), "Ratio", name, "Bands")).decode()
