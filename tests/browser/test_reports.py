"""Reports and names as a browser sets them."""

import functools
import gzip

import pandas as pd
import pytest

from fairshot import simulation
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.players.analysis import metrics
from fairshot.features.trust.analysis import standings
from fairshot.features.trust.views import review_links
from fairshot.ingest.providers import simulated
from fairshot.presentation.charts import export
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.reports import report
from fairshot.presentation.reports.review_form import ReviewForm
from fairshot.presentation.view import Column, Table, View
from fairshot.simulation.any_table import any_table
from fairshot.workspace.records import links
from tests.browser.driving import headline, running, settle
from tests.browser.measuring import left_to_right, misfits
from tests.inputs import as_csv, understat_row, understat_season
from tests.pages import visiting

HEBREW, ARABIC = "הפועל באר שבע", "النادي الأهلي"
PHONE, TABLET = 360, 768


@pytest.mark.slow
def test_every_kind_of_report_equals_its_page_and_fits_a_phone(page, load, runner, monkeypatch):
    monkeypatch.setattr(simulation, "league", functools.partial(simulation.league, teams=6, seasons=2))
    dataset, visit = load({simulated.FILE_NAME: simulated.file_for(1)}), visiting.opener(monkeypatch)
    asked = {"reliability": {"min_minutes": "450", "min_shots": "10"}}  # these seasons are short
    asked["season"] = {"as_of": f"{dataset.matches['date'].sort_values().iloc[-10]:%Y-%m-%d}"}
    asked |= {name: {"part": "Everything"} for name in ("matches", "team", "next_opponent", "set_pieces")}
    visits = {
        (name, tab): it
        for name in visiting.PAGES
        for tab, it in visiting.every_tab(visit, name, **asked.get(name, {})).items()
    }
    assert {name for (name, _), it in visits.items() if it.outcome == visiting.REFUSES} == {
        "lists",
        "playlists",
        "search",
    }
    throws = own_table.add(runner, "throws.csv", any_table("binary", 30, 30, seed=0).to_csv(index=False).encode())
    for tab in ("Leaderboard", "Feature tests"):
        question = {"table": throws.dataset.id, "outcome": "y", "actor": "actor", "ignore": "added"}
        visits["any_sport", tab] = visit("any_sport", tab=tab, **question)
    reports = {where: it.report for where, it in visits.items() if it.report}
    assert len(reports) > 40 and ("any_sport", "Leaderboard") in reports
    ranked = standings.standings(dataset, metrics.available(dataset)["rgax"])
    for blind in (False, True):
        link = links.open_link(dataset.workspace, review_links.share_review(ranked, blind, "Review", "", "", 1).token)
        reports["review", blind] = ReviewForm.from_json(gzip.decompress(link.gzipped)).html()

    for where, content in reports.items():
        page.set_content(content)
        assert misfits(page, PHONE) == misfits(page, TABLET) == [], where


def test_long_names_and_many_big_numbers_fit_and_a_fold_opens_without_a_script(page, load):
    dataset, name = load({"a.csv": as_csv(understat_season(2))}), "W" * 70
    rows = pd.DataFrame({"name": [name] * 40, "team": name, **dict.fromkeys("abcdefghijkl", -1_234_567.8)})
    words = [Column("name", name), Column("team", name)]
    numbers = [Column(key, "Wwwwwwww" if key < "e" else name, "%+,.1f") for key in "abcdefghijkl"]
    tables = [Table("Many", rows, [*words, *numbers[:most]]) for most in (0, 1, 2, 3, 4, 12)]
    page.set_content(report.html(dataset.workspace, name, name, [report.freeze(View(dataset, name, blocks=tables))]))
    seen = page.locator(".table").first.locator("tbody tr").locator("visible=true")
    assert seen.count() == 15
    page.get_by_text("The other 25 rows").first.click()
    assert seen.count() == 40
    assert misfits(page, PHONE) == misfits(page, TABLET) == []


def test_a_right_to_left_name_does_not_turn_a_score_round(page, load, home, monkeypatch):
    played = {"match_id": 1, "h_team": "Arsenal", "a_team": HEBREW, "h_goals": 3, "a_goals": 1, "result": "Goal"}
    load({"a.csv": as_csv([understat_row(n, **played, h_a=side, minute=9 * n) for n, side in enumerate("hhha")])})
    in_order = ["Arsenal", HEBREW, "3", "–", "1"]
    page.set_content(visiting.opener(monkeypatch)("matches", team="Arsenal").report)
    assert left_to_right(page.locator("h2"), *in_order) == in_order
    with running(home) as app:
        page.goto(f"{app.address}/matches?team=Arsenal&key={app.key}")
        settle(page)
        assert left_to_right(headline(page), *in_order) == in_order


def test_chart_labels_keep_their_order(page):
    chart, in_order = bars(pd.Series({f"{ARABIC} v {HEBREW} 3–1": 1.0}), "xG"), [ARABIC, HEBREW, "3", "1"]
    page.set_content(export.svg(chart).decode())
    assert left_to_right(page.locator("svg text", has_text="3–1").first, *in_order) == in_order
