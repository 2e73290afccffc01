"""A table's bars, its links, and what it keeps one click down."""

import lxml.html
import numpy as np
import pandas as pd
import pytest

from fairshot.presentation import links
from fairshot.presentation.reports import report
from fairshot.presentation.view import BAR, MATCH, PERCENT, PLAYER, RANGE, TEAM, Bar, Column, Table, View
from fairshot.presentation.wording import lower, upper
from tests.inputs import as_csv, understat_row

NAMES = ["Pedro", "João Pedro", "Danny Ward", "Danny Ward", "Kane", "N'Golo Kanté", "A"]


@pytest.fixture
def club(load):
    played = {"match_id": 1, "h_team": "Reds", "a_team": "Blues", "h_a": "h"}
    return load({"a.csv": as_csv([understat_row(n, player=it, player_id=n, **played) for n, it in enumerate(NAMES)])})


@pytest.mark.parametrize("seed", range(20))
def test_a_bar_is_as_long_as_its_number_is_far_from_the_origin_and_on_its_side(seed):
    random = np.random.default_rng(seed)
    values, origin = random.normal(random.normal(0, 3), 2, 8), seed % 2
    zero, extents = Bar(origin).measured(pd.DataFrame({"a": values}), "a")
    signed = np.array([(start - zero) + (end - zero) for start, end, _ in extents])
    assert signed == pytest.approx(100 * (values - origin) / np.ptp([origin, *values]), abs=0.11)
    assert all(zero in (start, end) and 0 <= start <= end <= 100 for start, end, _ in extents)


def test_a_percentile_is_out_of_100_and_what_is_missing_has_no_bar():
    rows = pd.DataFrame({"a": [20, None, 40]})
    assert PERCENT.measured(rows, "a") == (0, [(0, 20, None), None, (0, 40, None)])
    assert BAR.measured(rows[1:2], "a") == (0, [None]) and BAR.measured(rows[:0], "a") == (0, [])


def test_a_range_is_drawn_whole_runs_off_where_it_has_no_end_and_is_never_a_bare_bar():
    rows = pd.DataFrame({"a": [1, 2, 1], "low": [-1, 1, None], "high": [3, np.inf, None]})
    assert RANGE.measured(rows, "a") == (25, [(0, 100, 50), (50, 100, 75), None])


def test_a_report_has_the_bars_and_leaves_the_statistics_to_the_download(club):
    rows = pd.DataFrame({"a": np.arange(40) - 10, "p": 0.5})
    table = Table("T", rows, [Column("a", "Above", "%+d", bar=BAR), Column("p", "p", "%.2f", technical=True)])
    page = lxml.html.fromstring(report.html(club.workspace, "T", "", [report.freeze(View(club, "H", blocks=[table]))]))
    assert set(page.xpath("//th/text()")) == {"Above"} and list(table.labelled(False)) == ["Above", "p"]
    assert page.xpath("//td/@data-bar") == ["below"] * 10 + ["above"] * 30
    assert "--to: 100.0%" in page.xpath("//details//td/@style")[-1]


def test_a_name_in_a_sentence_is_a_link_only_if_nobody_else_could_be_meant(club):
    said = "Pedro, João Pedro's pass, Danny Ward, Kaneko, O'Kane, Kane and N'Golo Kanté of Reds. A goal."
    pieces = list(links.directory(club).in_text(said))
    assert "".join(words for words, _ in pieces) == said
    assert {words: to[1].get("player") or to[0] for words, to in pieces if to} == {
        "João Pedro": "understat:1",
        "Kane": "understat:4",
        "N'Golo Kanté": "understat:5",
        "Reds": "matches",
    }


def test_a_cell_leads_by_its_id_so_namesakes_get_their_own_pages_and_a_stranger_none(club):
    directory, match = links.directory(club), club.table("matches").iloc[0]
    rows = pd.DataFrame({"name": "Danny Ward", "player_id": ["understat:2", "understat:3", "elsewhere:1"]})
    targets = directory.of_cells(Column("name", "Player", link=PLAYER), rows)
    assert [to and to[1]["player"] for to in targets] == ["understat:2", "understat:3", None]
    rows = pd.DataFrame({"team": ["Blues"], "match": "Reds v Blues", "match_id": match["match_id"]})
    assert directory.of_cells(Column("team", "Team", link=TEAM), rows)[0][1]["team"] == match["away_id"]
    assert directory.of_cells(Column("match", "Match", link=MATCH), rows) == [
        ("matches", {"team": match["home_id"], "match": match["match_id"]})
    ]


def test_an_abbreviation_keeps_its_letters_anywhere_in_a_sentence():
    assert [lower(it) for it in ("Long passes", "VAEP", "xG", "")] == ["long passes", "VAEP", "xG", ""]
    assert [upper(it) for it in ("long passes", "xG", "")] == ["Long passes", "xG", ""]
