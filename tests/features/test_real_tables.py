"""The residual metrics' known values on the real data. Skipped where it is absent."""

import pytest

from benchmarks import paper_table
from benchmarks.real_data import TABLES
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.any_sport.analysis.any_sport import residuals
from fairshot.features.any_sport.analysis.own_table import Question
from fairshot.features.finishing.analysis import keepers
from fairshot.stats import scores

pytestmark = pytest.mark.skipif(not TABLES.exists(), reason="the real data is absent: set FAIRSHOT_TEST_DATA")


def table(runner, name):
    return own_table.add(runner, name, (TABLES / name).read_bytes())


def test_suarez_leads_and_rgax_barely_minds_a_poor_xg():
    ready = paper_table.shots()
    board = paper_table.board_with(ready, paper_table.xg_from(ready, list(ready.features)))
    assert board.index[0] == "Luis Alberto Suárez Díaz" and 4.53 < board["residual"].iloc[0] < 15.41
    gax, rgax = paper_table.moved_by_distance_only(ready, board)
    assert rgax <= gax / 3


@pytest.mark.parametrize(
    ("name", "outcome", "actor", "left_out"),
    [
        ("nfl-passes.parquet", "complete_pass", "passer_name", {"passer_id", "passer_team"}),
        ("nba-shots.parquet", "score_value", "player", {"scoring_ind"}),
        (
            "shots-on-target-big5-2015-16.parquet",
            "shot_y",
            "player_name_GK_fac",
            {"player_name_fac", "opp.team.name", "Def"},
        ),
    ],
)
def test_what_gives_the_game_away_is_left_out_unasked(runner, name, outcome, actor, left_out):
    assert set(own_table.prepared(table(runner, name), Question(outcome, actor)).objections) == left_out


def test_liverpools_injuries_get_estimates_only(runner):
    found = residuals(table(runner, "liverpool-first-injury.csv"), Question("days", "player", "injured"))
    assert (len(found.actors), found.actors["rows"].sum(), found.actors["observed"].sum()) == (28, 42, 33)
    assert found.actors["verdict"].isna().all()
    assert {"age", "height", "position"} <= set(found.setup.context)


def test_xgot_is_calibrated_and_every_keeper_is_known(statsbomb_season):
    shots = keepers.keepers(statsbomb_season).shots
    assert shots["goal"].sum() == 756 and shots["keeper_id"].notna().all()
    assert scores.calibration_p_value(shots["goal"], shots["xgot"]) > 0.01
    assert scores.auc(shots["goal"], shots["xgot"]) > scores.auc(shots["goal"], shots["xg"]) + 0.1
