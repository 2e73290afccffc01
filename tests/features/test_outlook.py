import numpy as np
import pandas as pd
import pytest

import fairshot
from benchmarks import real_data
from fairshot.datasets import fixtures
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.outlook.analysis import outlook, record
from fairshot.features.outlook.views import outlook as views
from fairshot.features.outlook.views import standing
from fairshot.features.outlook.views.record import record as record_view
from fairshot.methods.ratings.scores import RESULTS
from fairshot.shell import cli
from tests.inputs import as_csv, understat_season
from tests.results import as_file, seasons

ROWS = seasons()
PLAYED, LATER = ROWS[:135], ROWS[135:]
DAY, SEASON, A = f"{PLAYED['date'].max():%Y-%m-%d}", ("Premier League", "2019/2020"), "footballdata:club a"


def points_of(rows):
    margin = rows["home_goals"] - rows["away_goals"]
    won = [
        (3 * (sign * margin > 0) + (margin == 0)).groupby(rows[side]).sum()
        for side, sign in (("home_id", 1), ("away_id", -1))
    ]
    return won[0].add(won[1], fill_value=0)


def test_the_table_is_the_results_and_the_seasons_add_up_to_the_matches_forecasts(load):
    dataset = load({"E0.csv": as_file(PLAYED)})
    table, ahead = fairshot.outlook(dataset).set_index("team"), outlook.outlook(dataset, *SEASON)
    assert table["points"].to_dict() == points_of(PLAYED[90:]).to_dict() and set(table["played"]) == {9}
    np.testing.assert_allclose(table[["title", "top_4", "relegated"]].sum(), [1, 4, 3])
    assert sorted(ahead.coming[["home", "away"]].to_numpy().tolist()) == sorted(
        LATER[["home_id", "away_id"]].to_numpy().tolist()
    )
    gains = [
        (3 * ahead.coming[f"p_{side}"] + ahead.coming["p_draw"]).groupby(ahead.coming[side]).sum()
        for side in ("home", "away")
    ]
    np.testing.assert_allclose(
        table["final_points"], (table["points"] + gains[0].add(gains[1], fill_value=0))[table.index], atol=0.4
    )
    stakes = ahead.stakes(A, ahead.matches_of(A).index[0])["final_points"]
    assert 3 < stakes[1] - stakes[-1] < 5 and stakes.is_monotonic_decreasing


def test_fixtures_give_dates_and_the_next_opponent_and_change_no_figure(load):
    before = fairshot.outlook(load({"E0.csv": as_file(PLAYED)}))
    dataset = load({"fixtures.csv": as_file(LATER[:10], played=False)})
    pd.testing.assert_frame_equal(fairshot.outlook(dataset), before)
    first = LATER[(LATER[["home_id", "away_id"]] == "Club A").any(axis=1)].iloc[0]
    ahead = outlook.outlook(dataset, *SEASON)
    assert (
        next(iter(views.match_labels(ahead, A))) == f"{first['home_id']} v {first['away_id']}, {first['date']:%d %b %Y}"
    )
    assert len(ahead.coming) == len(LATER) and "35 matches to come" in views.outlook(ahead, A).notes[0]


def test_a_deduction_and_the_leagues_own_places_count(load):
    dataset = load({"E0.csv": as_file(PLAYED)})
    before = fairshot.outlook(dataset).set_index("team")
    outlook.set_rules(outlook.league_of(dataset, "Premier League", "2018/2019"), relegated=2, deductions={A: 1})
    assert fairshot.outlook(dataset).set_index("team")["points"].to_dict() == before["points"].to_dict()
    outlook.set_rules(outlook.league_of(dataset, *SEASON), promoted=2, deductions={A: 40})
    after = fairshot.outlook(dataset).set_index("team")
    assert after.at["Club A", "points"] == before.at["Club A", "points"] - 40 and after.at["Club A", "relegated"] > 0.99
    np.testing.assert_allclose(after[["promoted", "relegated"]].sum(), [2, 2])
    assert standing.table(outlook.league_of(dataset, *SEASON), A).headline.startswith("Club A are 10th of 10")
    with pytest.raises(FairshotError, match="10 teams"):
        outlook.set_rules(outlook.league_of(dataset, *SEASON), europe=10)


def test_frozen_forecasts_stay_as_they_were_and_are_scored_beside_the_odds(load):
    dataset = load({"E0.csv": as_file(PLAYED)})
    ahead = outlook.outlook(dataset, *SEASON)
    record.freeze(ahead)
    assert record.frozen(dataset).empty
    dataset = load({"more.csv": as_file(LATER[:15])})
    record.freeze(outlook.outlook(dataset, *SEASON))
    scored = record.frozen(dataset).set_index(["home", "away"])
    said = ahead.coming.set_index(["home", "away"]).loc[scored.index, RESULTS].to_numpy()
    assert len(scored) == 15 and len(record.kept(dataset)) == len(LATER)
    margin = np.sign(scored["home_goals"] - scored["away_goals"]).to_numpy()[:, None]
    np.testing.assert_allclose(scored["rps"], ((said.cumsum(1) - (margin == [1, 0, -1]).cumsum(1)) ** 2).sum(1) / 2)
    view = record_view(outlook.league_of(dataset, *SEASON))
    assert "Pinnacle closing odds" in view.detail and view.blocks[0].rows.at[0, "matches"] == 15
    with pytest.raises(NeedsData, match="today's data"):
        record.freeze(outlook.outlook(dataset.as_of(DAY), *SEASON))


def test_one_clubs_matches_are_no_league_until_the_results_come(load):
    rows = understat_season(90)
    own = [row for row in rows if "Team 3" in (row["h_team"], row["a_team"])]
    dataset = load({"own.csv": as_csv(own)})
    with pytest.raises(NeedsData, match=r"not a whole league.*file of results"):
        fairshot.outlook(dataset)
    assert (
        fixtures.usual_team(dataset)
        in outlook.league_of(dataset, *next((a, b[0]) for a, b in outlook.seasons(dataset).items())).table.index
    )


def test_the_command_goes_back_to_a_day(tmp_path, capsys):
    printed = []
    for rows, options in ((PLAYED, []), (ROWS, ["--as-of", DAY])):
        (path := tmp_path / "E0.csv").write_bytes(as_file(rows))
        for more in ([], ["--backtest"]):
            assert cli.main(["outlook", str(path), *options, *more]) == 0
            printed.append(capsys.readouterr().out)
    assert printed[:2] == printed[2:]
    assert printed[0].startswith("team,played,points,final_points,title,top_4,relegated,")
    assert printed[1].startswith("date,home,away,p_home,p_draw,p_away,") and printed[1].count("\n") == 136
    assert cli.main(["outlook", str(path), "--as-of", "last week"]) == 2 and "2024-03-31" in capsys.readouterr().err


def test_part_of_a_round_and_a_cups_groups_are_no_league(load):
    group = seasons(1, 4)[:6]
    other = group.replace({"home_id": {"Club": "Town"}, "away_id": {"Club": "Town"}}, regex=True)
    part = {"E0.csv": as_file(ROWS[:90]), "next.csv": as_file(ROWS[90:94], played=False)}
    for name, files in (("Cup", {"E0.csv": as_file(pd.concat([group, other], ignore_index=True))}), ("Part", part)):
        with pytest.raises(NeedsData, match="groups that have not met"):
            fairshot.outlook(load(files, name))


def test_a_fixture_that_was_moved_is_played_once(load):
    moved = LATER[:1].assign(date=LATER["date"].max())
    dataset = load(
        {"E0.csv": as_file(PLAYED), "next.csv": as_file(pd.concat([LATER, moved], ignore_index=True), False)}
    )
    coming = outlook.outlook(dataset, *SEASON).coming.set_index(["home", "away"])["date"]
    assert len(coming) == len(LATER) and coming[tuple(moved[["home_id", "away_id"]].iloc[0])] == LATER["date"].max()


def test_the_world_cup_is_no_league_though_its_later_matches_are_listed(load):
    if not (paths := list(real_data.FOLDER.glob("wyscout-2017-18/*cup*.zip"))):
        pytest.skip("the real data is absent: set FAIRSHOT_TEST_DATA")
    with pytest.raises(NeedsData, match="is not a league"):
        fairshot.outlook(load({paths[0].name: paths[0].read_bytes()}), as_of="2018-06-28")


def test_guessing_is_scored_on_the_matches_themselves():
    matches = pd.DataFrame({"home_goals": [1, 0, 2], "away_goals": [0, 3, 2]})
    assert record.guessing(matches) == pytest.approx((5 / 18 + 5 / 18 + 1 / 9) / 3)
