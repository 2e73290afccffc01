"""Home's week, and the search box, held to the tables that they are read from."""

import pandas as pd
import pytest

from fairshot.datasets import fixtures
from fairshot.errors import NeedsData
from fairshot.features.home.analysis import lookup, waiting, week
from fairshot.features.home.views.week import CHANGED, LAST_MATCH, NEXT_OPPONENT
from fairshot.features.outlook.analysis.outlook import league_of
from fairshot.features.recruitment.analysis import player_lists
from fairshot.presentation.wording import ordinal
from fairshot.workspace.records import links
from tests.inputs import as_csv, understat_row, understat_season


@pytest.fixture(scope="module")
def midseason(small_league):
    days = fixtures.sides(small_league)["date"].drop_duplicates()
    return small_league.as_of(days.iloc[-3].date())


def test_the_next_opponent_is_the_one_who_then_came(small_league, midseason):
    for team_id, own in fixtures.sides(small_league).groupby("team_id"):
        came, told = own[own["date"].dt.date > midseason.day].iloc[0], week.next_fixture(midseason, team_id)
        assert told.to_dict() == came[["date", "opponent_id", "home"]].to_dict()
    assert " play " in NEXT_OPPONENT.find(midseason).headline


def test_without_a_fixture_no_team_is_passed_off_as_the_next(small_league):
    assert week.next_fixture(small_league, fixtures.usual_team(small_league)) is None
    assert "no further fixture" in NEXT_OPPONENT.find(small_league).headline


def test_last_weeks_table_is_the_one_that_the_app_showed_then(midseason):
    moved = week.moved(midseason, team_id := fixtures.usual_team(midseason))
    then = league_of(midseason.as_of((moved.until - week.WEEK).date()), moved.league.competition, moved.league.season)
    columns = ["place", "points", "played"]
    before = moved.table[[f"{it}_before" for it in columns]].set_axis(columns, axis=1)
    pd.testing.assert_frame_equal(before.sort_index(), then.table[columns].sort_index())
    assert (moved.table["played"] > moved.table["played_before"]).any()
    assert f"are {ordinal(moved.table.at[team_id, 'place'])}" in CHANGED.find(midseason).headline


def test_one_clubs_matches_give_no_place_in_the_table(load):
    dataset = load({"a.csv": as_csv([row for row in understat_season() if row["player_id"] < 5])})
    with pytest.raises(NeedsData):
        CHANGED.find(dataset)


def test_the_week_is_my_teams(load):
    dataset = load({"a.csv": as_csv(understat_season(20))})
    for team_id in fixtures.team_labels(dataset).index[:2]:
        fixtures.set_my_team(dataset, team_id)
        assert LAST_MATCH.find(dataset).address == {"team": team_id, "match": fixtures.newest(dataset, team_id)}


def test_what_waits_goes_once_it_is_done(load):
    dataset = load({"a.csv": as_csv(understat_season(12))})
    player_lists.create(dataset, "Wingers", ["understat:0"])
    player_lists.set_stage(dataset, player_lists.named(dataset, "Wingers"), "understat:0", "Scout")
    link = links.make(dataset.workspace, dataset.id, links.REPORT, "Week 1", "", 1, b"page")
    assert [task.page for task in waiting.tasks(dataset)] == ["lists", "shared_links"]
    player_lists.report_on(dataset, "understat:0", "Sign", "")
    links.count_views(dataset.workspace, {link.token: 1})
    assert list(waiting.tasks(dataset)) == []
    assert waiting.arrivals(dataset) == "In the data this week: 1 file added."


def test_the_search_finds_by_any_words_without_accents_and_takes_them_as_text(load):
    rows = [
        understat_row(1, player="Sergio Agüero", player_id=1, match_id=1, h_team="Tottenham", a_team="West Ham"),
        understat_row(2, player="C++ (.*)", player_id=2, match_id=2, h_team="Tottenham", a_team="Fulham"),
    ]
    dataset = load({"a.csv": as_csv(rows)})

    def found(typed):
        return lookup.find(dataset, typed)[["kind", "id"]].values.tolist()

    assert found(" AGUERO ser") == [["player", "understat:1"]] and found("(.*") == [["player", "understat:2"]]
    assert found("west ham v tottenham") == [["match", "understat:1"]]
    assert lookup.find(dataset, "ham")["label"].iloc[0] == "West Ham"
    assert found("nobody") == found("v") == []
