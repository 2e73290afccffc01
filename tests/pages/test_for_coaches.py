"""The week's pages on a league with all its events: their words, their links and their empty states."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from fairshot.datasets import fixtures
from fairshot.features.opponent.analysis.shots import opponent
from tests.inputs import as_csv, understat_season
from tests.pages import visiting


@pytest.fixture
def visit(monkeypatch):
    return visiting.opener(monkeypatch)


@pytest.fixture
def league_visit(monkeypatch, small_league, visit):
    monkeypatch.setenv("FAIRSHOT_HOME", str(small_league.workspace.folder))
    return visit


def said(visit):
    return " ".join(it.proto.body for it in visit.app.get("html"))


@pytest.mark.parametrize("words", ["Goals saved (rGSAX)", "by Westfall-Young", "in log-odds", "q", "Adjusted p", "GAX"])
def test_the_list_of_jargon_catches(words):
    assert visiting.JARGON.search(words)


@pytest.mark.parametrize("page", ["matches", "next_opponent", "team", "set_pieces"])
def test_no_part_of_a_briefing_has_jargon_above_the_fold_and_the_method_is_one_click_down(league_visit, page):
    shown = league_visit(page, part="Everything")  # every visit holds the page and its report to the list
    [method] = [box for box in shown.app.expander if box.label == "How this is worked out"]
    assert visiting.JARGON.search(method.get("html")[0].proto.body)
    assert visiting.JARGON.search(shown.report.partition("<footer>")[2])


def test_a_link_opens_its_page_on_the_same_dataset_and_day(league_visit, small_league):
    day = f"{small_league.table('matches')['date'].quantile(0.9):%Y-%m-%d}"
    [table] = visiting.tables_on(league_visit("leaderboard", as_of=day).app)
    for column in table["columns"][:2]:
        to = urlsplit(column["links"][0])
        address = dict(parse_qsl(to.query))
        assert (address["dataset"], address["as_of"]) == (small_league.id, day)
        headline = re.search('headline">(.*?)</p>', said(league_visit(to.path, **address)))[1]
        assert column["cells"][0] in html.unescape(headline)


def test_an_empty_state_says_what_is_missing_and_leads_to_the_files(load, visit, monkeypatch):
    load({"a.csv": as_csv(understat_season(2))})
    buttons = []
    monkeypatch.setattr("streamlit.page_link", lambda page, label, **_: buttons.append((page, label)))
    assert "<b>Test has no match with its passes, tackles and other events.</b> Add a provider" in said(visit("team"))
    assert "note empty" in said(visit("leaderboard", team="nobody"))  # which no file would put right
    assert buttons == [("pages/data.py", "Add files")]


def test_each_of_an_opponents_traits_opens_the_shots_that_it_counts(small_league):
    rival = opponent(small_league, fixtures.usual_team(small_league), 4)
    counted = rival.traits.xs("shots", level="measure").dropna(subset="rate")
    assert len(counted) > 15
    for (side, trait), row in counted.iterrows():
        assert len(rival.shots_of(side, trait)) == pytest.approx(row["rate"] * row["exposure"]), (side, trait)
