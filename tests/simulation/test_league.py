import numpy as np
import pandas as pd

from fairshot import simulation, tables
from fairshot.ingest.assembly import contracts


def test_the_league_keeps_the_table_contracts(league):
    contracts.check(league)
    assert set(league["actions"]["type"]) <= set(tables.ACTION_TYPES)
    assert set(league["actions"]["result"].dropna()) <= set(tables.RESULTS)
    assert league["actions"]["action_id"].is_unique
    assert league["matches"].value_counts(["home_id", "away_id"]).tolist() == [3] * 8 * 7


def test_matches_are_plausible(league):
    per_match = league["actions"]["type"].value_counts() / len(league["matches"])
    assert 2.2 < league["matches"][["home_score", "away_score"]].sum(axis=1).mean() < 3.3
    assert 20 < per_match["shot"] < 32
    assert 700 < per_match["pass"] < 1100
    assert per_match[["tackle", "interception", "block", "clearance", "foul"]].between(12, 60).all()


def test_goals_make_the_scores_and_only_players_on_the_pitch_act(league):
    goals = league["shots"]["goal"].sum() + len(league["own_goals"])
    assert goals == league["matches"][["home_score", "away_score"]].sum().sum()
    acted = league["actions"].merge(league["appearances"], on=["match_id", "player_id"], how="left")
    assert acted["elapsed_s"].between(acted["on_s"], acted["off_s"]).all()


def test_skill_shows_in_the_goals(league):
    shots = league["shots"].merge(league["players"])
    assert np.corrcoef(shots["goal"] - shots["provider_xg"], shots["true_skill"])[0, 1] > 0.04


def test_a_seed_gives_one_league():
    first, again, other = (simulation.league(seed, teams=2, seasons=1)["shots"] for seed in (1, 1, 2))
    pd.testing.assert_frame_equal(first, again)
    assert not first.equals(other)


def test_a_season_that_stops_early_has_the_same_matches_and_the_rest_as_fixtures():
    whole, early = (simulation.league(seed=2, teams=4, seasons=1, rounds_left=left) for left in (0, 2))
    pd.testing.assert_frame_equal(early["matches"], whole["matches"][:8])
    columns = ["match_id", "date", "home_id", "away_id"]
    assert early["unplayed"][columns].values.tolist() == whole["matches"][8:][columns].values.tolist()
