"""A dataset as of a day gives what a dataset that ends on that day gives."""

from datetime import date

import pandas as pd
import pytest

import fairshot
from fairshot import simulation
from fairshot.datasets import fixtures
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis.win_chances import win_chances
from fairshot.features.xg.analysis import xg
from fairshot.ingest import past
from fairshot.ingest.providers import simulated
from tests.careers import as_file, careers
from tests.inputs import as_csv, understat_season

OF_SHOTS = ("shots", "matches", "explain", "leaderboard", "forecast", "outlook")


def assert_the_same(then, ended, commands):
    for name in commands:
        pd.testing.assert_frame_equal(*(getattr(fairshot, name)(it) for it in (then, ended)), obj=name)


def test_later_shots_change_no_figure_and_todays_model_is_left_alone(load):
    rows = understat_season(90)
    earlier = rows[: 70 * 24]
    day = earlier[-1]["date"][:10]
    earlier = [row for row in rows if row["date"][:10] <= day]
    whole, ended = load({"a.csv": as_csv(rows)}, "Whole"), load({"a.csv": as_csv(earlier)}, "Ended")
    today = xg.rated(whole)
    assert_the_same(then := whole.as_of(day), ended, OF_SHOTS)
    assert fairshot.xg(then)["model"] == fairshot.xg(ended)["model"] != fairshot.xg(whole)["model"]
    pd.testing.assert_frame_equal(*(win_chances(it).through("understat:1060", True) for it in (then, ended)))
    assert xg.pins(whole) == [today.pin] and len(then.table("later")) == 90 - len(ended.matches)
    sides = fixtures.sides(whole)
    later = sides[(sides["team_id"] == fixtures.usual_team(then)) & (sides["date"] > ended.matches["date"].max())]
    assert fixtures.likely_opponent(then) == later["opponent_id"].iloc[0]


def test_later_events_change_no_figure(load, monkeypatch):
    league = simulation.league(seed=5, teams=4, seasons=2)
    day = league["matches"]["date"].sort_values().iloc[17].normalize()
    known = league["matches"].loc[league["matches"]["date"].dt.normalize() <= day, "match_id"]
    cut = {name: rows[rows["match_id"].isin(known)] if "match_id" in rows else rows for name, rows in league.items()}
    both = []
    for seed, tables in enumerate((league, cut)):
        monkeypatch.setattr(simulation, "league", lambda *_, tables=tables, **__: tables)
        both.append(load({simulated.FILE_NAME: simulated.file_for(seed)}, f"League {seed}"))
    assert_the_same(both[0].as_of(day.date()), both[1], ("actions", "kpis", "style", "skills", "values", "project"))
    with pytest.raises(NeedsData, match="no shots by 01 Jan 2000"):
        fairshot.leaderboard(both[0].as_of("2000-01-01"))


def test_a_seasons_totals_count_once_it_is_over(load):
    rows = careers(60, 3)
    whole, ended = load({"a.csv": as_file(rows)}, "Whole"), load({"a.csv": as_file(rows[:120])}, "Ended")
    assert_the_same(whole.as_of("2018-06-30"), ended, ["project"])
    assert len(whole.as_of("2018-07-01").table("totals")) == len(whole.table("totals"))
    assert not past._over(pd.Series(["2019/2020"]), date(2020, 8, 31)).any()
    names = pd.Series(["2018/2019", "2018-19", "2019", "Unknown season", None])
    assert list(past._over(names, date(2019, 12, 31))) == [True, True, False, False, False]
