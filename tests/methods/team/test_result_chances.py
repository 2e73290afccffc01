import numpy as np
import pandas as pd
import pytest

from fairshot import tables
from fairshot.features.match.views.match import whole_percentages
from fairshot.methods.team import coverage, game_state, result_chances, traits

SIDES = pd.DataFrame({"match_id": "m", "team_id": ["a", "b"], "opponent_id": ["b", "a"], "length_s": 5400.0})


def shots_of(**columns):
    return tables.conform("shots", pd.DataFrame({"match_id": "m", "team_id": "a", "goal": 0} | columns))


def test_result_chances_agree_with_taking_the_shots_and_add_up_to_one(league):
    rng, replays = np.random.default_rng(0), 200_000
    shots = league["shots"].query("match_id == 'simulated:m1'").rename(columns={"provider_xg": "xg"})
    shots = shots.assign(xg=shots["xg"].fillna(0.76), possession=shots["possession"] // 12, goal=0)  # long attacks
    assert shots.duplicated(["team_id", "possession"]).sum() >= 5
    home, away = shots["team_id"].unique()
    goals, over = {home: np.zeros(replays), away: np.zeros(replays)}, {}
    for shot in shots.itertuples():
        ended = over.setdefault((shot.team_id, shot.period, shot.possession), np.zeros(replays, bool))
        scored = ~ended & (rng.random(replays) < shot.xg)
        goals[shot.team_id] += scored
        ended |= scored
    sides = pd.DataFrame({"match_id": "simulated:m1", "team_id": [home, away], "opponent_id": [away, home]})
    found = result_chances.result_chances(sides, shots.assign(attack=result_chances.attacks(shots)))
    margin = goals[home] - goals[away]
    simulated = [(margin > 0).mean(), (margin == 0).mean(), (margin < 0).mean()]
    assert list(found.loc[0, ["win", "draw", "loss"]]) == pytest.approx(simulated, abs=0.004)
    assert list(found.loc[1, ["loss", "draw", "win"]]) == pytest.approx(list(found.loc[0, ["win", "draw", "loss"]]))
    assert list(found[["win", "draw", "loss"]].sum(axis=1)) == pytest.approx([1, 1], abs=1e-12)


def test_two_shots_in_one_possession_cannot_both_score():
    shots = shots_of(team_id=["a", "a", "b"], possession=[1, 1, 2]).assign(xg=[0.5, 0.5, 1.0])
    found = result_chances.result_chances(SIDES, shots.assign(attack=result_chances.attacks(shots)))
    assert list(found.loc[0]) == pytest.approx([0, 0.75, 0.25, 0.75])


@pytest.mark.parametrize(
    ("columns", "attacks"),
    [
        ({"minute": [10, 10, 11, 40], "lead_up": ["none", "none", "rebound", "rebound"]}, [0, 1, 1, 2]),
        ({"elapsed_s": [600, 610, 640]}, [0, 0, 1]),
        ({"minute": [10, 10, 10, 11], "goal": [0, 1, 0, 0]}, [0, 0, 1, 2]),
        ({"minute": [10, 10, 10], "situation": ["open_play", "penalty", "open_play"]}, [0, 1, 1]),
        ({"x": [90, 91]}, [0, 1]),
    ],
)
def test_possessions_are_inferred_where_they_are_not_recorded(columns, attacks):
    assert list(result_chances.attacks(shots_of(**columns))) == attacks


def test_printed_percentages_add_up_to_100():
    assert whole_percentages([0.334, 0.333, 0.333]) == [34, 33, 33]
    assert whole_percentages([0.4955, 0.2565, 0.248]) == [49, 26, 25]


def test_an_own_goal_moves_the_state_and_a_goal_belongs_to_the_state_that_it_ends():
    shots = shots_of(team_id=["a", "b", "a", "a"], elapsed_s=[600, 900, 2000, 4000], goal=[1, 0, 0, 0])
    own_goals = pd.DataFrame({"match_id": "m", "team_id": "b", "elapsed_s": [1800.0, 3600.0], "minute": np.nan})
    assert list(game_state.states(shots, own_goals)) == ["level", "trailing", "level", "trailing"]
    assert game_state.minutes_in_states(SIDES, shots, own_goals).to_numpy().tolist() == [[30, 40, 20], [20, 40, 30]]


def test_zones_are_seen_from_the_attacker():
    shots = pd.DataFrame({"x": [101, 94, 95, 95, 88, 100], "y": [34, 34, 50, 18, 34, 60]})
    assert list(traits.zones(shots)) == ["six_yard", "centre", "left", "right", "outside", "outside"]


def test_games_in_hand_are_not_missing_matches_unless_a_fixture_list_says_so():
    held = pd.Series({"full": 20, "one short": 19, "three short": 17, "visitor": 2})
    assert list(coverage.coverage(held, coverage.probably_due(held))["partial"]) == [False, False, False, True]
    assert list(coverage.probably_due(pd.Series([6, 6, 5, 5]))) == [6] * 4  # a finished season
    listed = coverage.coverage(held, pd.Series(20, held.index))
    assert list(listed["lacking"]) == [False, True, True, True]
    assert list(listed["partial"]) == [False, False, True, True]
