import base64
import gzip
import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import msgspec
import pandas as pd
import pytest
from PIL import Image

from fairshot.errors import FairshotError
from fairshot.features.players.analysis import metrics
from fairshot.features.recruitment.analysis import shortlist
from fairshot.features.recruitment.views import shortlist as shortlist_views
from fairshot.features.trust.analysis import standings
from fairshot.features.trust.views import review_links
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.reports import briefing, logos, report, tabulation
from fairshot.presentation.reports.content import Section
from fairshot.presentation.reports.review_form import ReviewForm
from fairshot.presentation.view import Chart, Column, Table, View
from fairshot.shell import cli
from fairshot.workspace import address
from fairshot.workspace.records import datasets, links
from fairshot.workspace.records.reviews import Mark, Pair
from tests.inputs import as_csv, understat_season

NAME = "<b>$x$</b> & =1+1"


@pytest.fixture
def dataset(load):
    return load({"epl.csv": as_csv(understat_season(star=NAME))})


def form_of(found, blind):
    link = review_links.share_review(found, blind, "Review", "", "", 30)
    return ReviewForm.from_json(gzip.decompress(links.open_link(found.dataset.workspace, link.token).gzipped))


def test_a_report_has_every_picture_table_and_row_and_says_so_when_one_is_beyond_its_limit(dataset, monkeypatch):
    monkeypatch.setattr(tabulation, "MOST_ROWS", 300)
    tables = [Table("T", pd.DataFrame({"n": range(rows)}), [Column("n", "N", "row %d")]) for rows in (3, 300, 301)]
    charts = [Chart("C", bars(pd.Series({"a": 1.0}), "x"))] * 7
    section = report.freeze(View(dataset, "H", blocks=[*charts, *tables]))
    page = report.html(dataset.workspace, "T", "", [section])
    assert (page.count("<figure>"), page.count(">row "), page.count("The other 285 rows")) == (7, 603, 2)
    assert [table.caption for table in section.tables[1:]] == [
        "",
        "A report holds 300 rows of a table, and this one has 301.",
    ]


def test_a_shortlist_shows_the_metric_that_ranks_it_even_on_paper(dataset):
    pool = shortlist.pool(dataset)
    keys = list(pool.measures)
    by, labels = pool.measures[keys[-1]], {it.label for it in pool.measures.values()}
    for chosen in (keys, keys[:1]):
        section = briefing.freeze(shortlist_views.shortlist(pool, shortlist.Wanted(), chosen, by))
        for table in (section.tables[0], section.rows[-1][0].table):
            assert next(label for label in table.labels if label in labels) == by.label


def test_a_card_that_an_earlier_review_link_stored_still_opens():
    card = {"headline": "Ann is 1st", "detail": "", "warnings": [], "notes": [], "figures": [["rGAX", "+2.0"]]}
    card |= {"pictures": [], "table": None, "method": "", "providers": [], "rows": [], "answers": []}
    assert msgspec.convert(card, Section).figures == [("rGAX", "+2.0")]


def test_a_report_is_one_small_page_in_the_coachs_order(dataset, tmp_path):
    picture = io.BytesIO()
    Image.effect_noise((2000, 900), 90).save(picture, "JPEG")
    for owner in ("Club", "Understat", "StatsBomb"):
        logos.store(dataset.workspace, owner, picture.getvalue())
    assert cli.main(["report", "Test", "-o", str(tmp_path / "a.html"), "--note", "<i>Look</i>"]) == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert len(page.encode()) < 500_000
    assert re.findall(r'alt="(\w+)">', page) == ["Club", "Understat"]
    assert ">Test" not in page and ": Test" not in page
    assert "<script" not in page and "<i>Look" not in page and "<b>$x$" not in page
    assert {target[:5] for target in re.findall(r'(?:src|href)="([^"]*)"', page)} == {"data:"}
    marks = [
        "clearly finishes better",
        "Covers Premier League; 2018/2019; 80 matches, 01 Aug 2018 to 19 Oct 2018",
        "image/svg",
        "<table",
        "Data: Understat",
        "Made with Fairshot on",
        "model version 1",
    ]
    assert [page.index(mark) for mark in marks] == sorted(page.index(mark) for mark in marks)
    [drawing] = re.findall(r"svg\+xml;base64,([^\"]+)", page)
    assert NAME in list(ElementTree.fromstring(base64.b64decode(drawing)).itertext())


def test_a_logo_must_be_a_picture(runner):
    with pytest.raises(FairshotError, match="PNG"):
        logos.store(runner.workspace, "Club", b"<svg onload='alert(1)'/>")


def test_a_link_is_frozen_under_the_stored_address_until_it_ends(dataset, load, capsys):
    workspace = dataset.workspace
    cli.main(["share", "Test"])
    assert "this computer only" in capsys.readouterr().err
    address.set_public_url(workspace, "https://club.invalid/")
    for _ in range(2):
        cli.main(["share", "Test"])
    assert re.fullmatch(r"(https://club\.invalid/s/[\w-]{32}\n){2}", capsys.readouterr().out)
    expiring, revoked, kept = links.listed(workspace)
    assert kept.expires_at - kept.made_at == pytest.approx(30 * 86_400)

    before = links.open_link(workspace, kept.token)
    load({"more.csv": as_csv(understat_season(9, 5000))})
    workspace.write("UPDATE links SET expires_at = made_at WHERE token = ?", expiring.token)
    links.revoke(workspace, revoked.token)
    assert [links.open_link(workspace, link.token) for link in (expiring, revoked, kept)] == [None, None, before]
    datasets.erase(workspace, dataset.id)
    assert (links.open_link(workspace, kept.token), links.listed(workspace)) == (None, [])


@pytest.mark.parametrize(
    "url", ["club.invalid", "https://club.invalid/app", "https://a@club.invalid", "ftp://club.invalid"]
)
def test_a_public_address_is_a_plain_origin(runner, url):
    with pytest.raises(FairshotError, match="public address"):
        address.set_public_url(runner.workspace, url)


def test_a_blind_reviews_page_is_the_same_whatever_the_metric_says(dataset):
    found = standings.standings(dataset, metrics.available(dataset)["rgax"])
    opposite = replace(found, players=found.players[::-1].assign(value=0.0, low=9.0, high=9.0))
    page = form_of(found, blind=True).html()
    assert page == form_of(opposite, blind=True).html()
    assert "rGAX" not in page and "understat:" not in page


def test_a_form_becomes_answers_and_loses_no_comment(dataset):
    found = standings.standings(dataset, metrics.available(dataset)["rgax"])
    given = {"answer-1": "1", "answer-2": "7", "comment-3": " Hard\r\nto say ", "answer-99": "0"}
    pairs, top = standings.blind_pairs(found), found.players.index
    assert form_of(found, True).answers(given) == [Pair(pairs[0], pairs[0][1]), Pair(pairs[2], None, "Hard\nto say")]
    assert form_of(found, False).answers(given | {"answer-1": "2"}) == [
        Mark(top[0], "disagree"),
        Mark(top[2], "unsure", "Hard\nto say"),
    ]
    with pytest.raises(FairshotError):
        form_of(found, True).answers({"reviewer": "Ann"})
