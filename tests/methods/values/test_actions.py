"""The stream, its labels and features, atoms, xT and VAEP's formula, on actions written by hand."""

import numpy as np
import pandas as pd
import pytest

from fairshot import tables
from fairshot.methods.values import atoms, states, stream, threat, vaep


def act(kind="pass", team="A", result="success", x=50.0, to=None, **more):
    return {"type": kind, "team_id": team, "player_id": team + "1", "result": result, "x": x, "end_x": to} | more


def played(*actions, other_goals=None):
    """The stream of these actions, two seconds apart. Each match gets the passes that it needs in extra time."""
    rows = [{"match_id": "m", "period": 1, "y": 34.0, "end_y": 34.0} | action for action in actions]
    for match in {row["match_id"] for row in rows}:
        rows += [act(to=55.0, match_id=match, period=4, y=34.0, end_y=34.0)] * 60
    table = pd.DataFrame(rows).assign(order=np.arange(len(rows)), elapsed_s=2.0 * np.arange(len(rows)))
    found = stream.in_order(stream.on_ball(tables.conform("actions", table)[list(stream.READS)]), other_goals)
    return found[found["period"] < 4].reset_index(drop=True)


@pytest.fixture(scope="module")
def actions(league):
    every = league["actions"]
    return every.loc[every["match_id"].isin(league["matches"]["match_id"][:40]), list(stream.READS)]


def test_a_goal_labels_ten_actions_from_each_teams_side():
    rows = played(*[act()] * 8, act("pressure", "B", None), act("tackle", "B", "fail"), act(), act(), act("shot"))
    found = states.labels(rows)
    assert "pressure" not in set(rows["type"])
    assert list(found["scores"]) == [False] * 2 + [True] * 6 + [False] + [True] * 3
    assert list(np.flatnonzero(found["concedes"])) == [8]


def test_an_own_goal_is_the_other_teams_goal_in_labels_and_in_the_score():
    rows = played(act("cross"), act("bad_touch", "B", "owngoal", x=3), act(team="B"), act())
    assert states.labels(rows).to_numpy().tolist() == [[True, False], [False, True], [False, False], [False, False]]
    assert list(rows["lead"]) == [0, 0, -1, 1]


@pytest.mark.parametrize("beyond", [{"period": 2}, {"match_id": "n"}, {"period": tables.SHOOT_OUT}])
def test_no_window_crosses_a_half_a_match_or_into_a_shoot_out(beyond):
    rows = played(act(), act(), act("shot", **beyond))
    assert not states.labels(rows)[:2].any(axis=None)
    assert (states.features(rows)["type_1"][2:] == -1).all()
    assert len(rows) == (2 if beyond.get("period") == tables.SHOOT_OUT else 3)


def test_a_goal_marked_as_an_error_still_moves_the_score_and_a_dive_after_a_goal_is_no_action():
    marked = pd.DataFrame({"match_id": ["m"], "team_id": "B", "elapsed_s": 1.0})
    rows = played(act(), act("shot"), act("keeper_save", "B", "fail"), act(team="B"), other_goals=marked)
    assert list(rows["type"]) == ["pass", "shot", "pass"]
    assert list(rows["lead"]) == [0, -1, 0]


def test_earlier_actions_are_seen_from_the_acting_team():
    rows = played(act(result="fail", x=70, to=80), act("interception", "B", x=25))
    after = states.features(rows).iloc[1]
    assert (after["same_team_1"], after["gain_1"]) == (0, 25 - 35)


def test_no_feature_changes_with_the_future(actions):
    match = actions[actions["match_id"] == actions["match_id"].iloc[0]]
    rng, whole = np.random.default_rng(0), stream.in_order(stream.on_ball(match))
    shots = match.loc[match["type"] == "shot", "order"]
    for cut in [*shots[-4:], *(shots[-2:] - 1), *rng.integers(300, len(match), 3)]:
        other, future = match.copy(), match["order"] > cut
        for column in ("type", "team_id", "player_id", "x", "y"):
            other.loc[future, column] = rng.permutation(other.loc[future, column].to_numpy())
        other.loc[future, ["result", "end_x", "end_y"]] = ["success", 100.0, 30.0]
        other.loc[future, "elapsed_s"] += 300
        other.loc[other["type"].isin(("shot", "clearance")), ["end_x", "end_y"]] = 1.0
        changed, known = stream.in_order(stream.on_ball(other)), int((whole["order"] <= cut).sum())
        for step in (None, 1):
            pd.testing.assert_frame_equal(*(states.features(rows, step)[:known] for rows in (whole, changed)))


def test_an_atomic_shot_does_not_know_that_it_goes_in():
    goal, miss = (atoms.atomic(played(act(to=90), act("shot", result=end, x=90))) for end in ("success", "fail"))
    assert list(goal["type"]) == ["pass", "receival", "shot", "goal"]
    pd.testing.assert_frame_equal(states.features(goal)[:3], states.features(miss))


def test_atoms_go_to_the_receiver_and_the_interceptor():
    rows = atoms.atomic(
        played(
            act(to=60),
            act("tackle", "B", "fail", x=45),
            act(result="fail", x=60, to=80, player_id="A2"),
            act(team="B", result="fail", x=25, to=40),
            act("throw_in", result="fail", x=65, to=70),
            act("interception", "B", x=35),
            act("foul", result="red_card"),
        )
    )
    assert list(zip(rows["type"], rows["player_id"], rows["x"], strict=True)) == [
        *[("pass", "A1", 50), ("receival", "A2", 60), ("tackle", "B1", 45), ("pass", "A2", 60)],
        *[("interception", "B1", 25), ("pass", "B1", 25), ("out", "B1", 40), ("throw_in", "A1", 65)],
        *[("interception", "B1", 35), ("foul", "A1", 50), ("red_card", "A1", 50)],
    ]


def test_vaep_is_the_change_in_both_chances_from_the_acting_teams_side():
    rows = played(act(team="B"), act("tackle"), act(), act("shot"), act(team="B"), act("corner_crossed"))
    after = np.array([[0.02, 0.01], [0.05, 0.005], [0.2, 0.0], [0.4, 0.1], [0.004, 0.002], [0.09, 0.0]])
    usual = np.tile([0.03, 0.001], (len(rows), 1))
    # The goal is certain, whatever the model says; the kick-offs and the corner start from the usual.
    wanted = [0.01 - 0.029, 0.045 + 0.01, 0.2 - 0.045, 1 - 0.2, 0.002 - 0.029, 0.09 - 0.029]
    assert list(vaep.changes(rows, after, usual)["value"]) == pytest.approx(wanted)


def test_xt_matches_a_closed_form():
    """From each zone 7 moves in 10 reach the next. From the last, half the actions are shots and one in four scores."""
    centres, rows = (np.arange(8) + 0.5) * 105 / 8, []
    for zone, x in enumerate(centres):
        last, place = zone == 7, {"x": x, "y": 5.0, "end_x": x + 105 / 8, "end_y": 5.0}
        rows += [
            place | {"shot": last and n < 20, "goal": int(last and n < 5), "arrived": not last and n < 28}
            for n in range(40)
        ]
    surface, wanted = threat.fit(pd.DataFrame(rows), (8, 6)), 0.125 * 0.7 ** np.arange(7, -1, -1)
    assert surface.values[:, 0] == pytest.approx(wanted, rel=0.005)
    assert surface.values[:, 5] == pytest.approx(wanted, rel=0.005)  # the other wing
    assert surface.at([centres[6:].mean()], [5.0])[0] == pytest.approx(wanted[6:].mean(), rel=0.005)


def test_xt_solves_a_chain_that_loops():
    rng = np.random.default_rng(0)
    scores, moves = 0.05 * rng.random(9), 0.9 * rng.dirichlet(np.ones(9), 9)
    assert threat.solve(scores, moves) == pytest.approx(np.linalg.solve(np.eye(9) - moves, scores))


def test_xt_rises_towards_goal_and_values_completed_moves_alone(actions):
    rows = stream.in_order(stream.on_ball(actions))
    surface, found = threat.fit(threat.open_play(rows), (8, 6)), threat.held_out(rows)
    assert (np.diff(surface.values[:, 2]) > 0).all()
    assert (found["value"].notna() == (rows["type"].isin(threat.MOVES) & (rows["result"] == "success"))).all()


def test_a_matchs_own_goals_never_reach_the_models_that_value_it(actions):
    rows = stream.in_order(stream.on_ball(actions[actions["match_id"].isin(actions["match_id"].unique()[:12])]))
    own = rows["fold"] == rows["fold"].iloc[0]
    other = rows.assign(goal=rows["goal"].mask(own & (rows["type"] == "shot"), 1))
    first, second = (threat.held_out(these)["value"] for these in (rows, other))
    assert first[own].equals(second[own]) and not first[~own].equals(second[~own])
    features = states.features(rows)
    first, second = (
        [models.chances(features[:200]) for fold, models in vaep.by_fold(these, features) if fold == these["fold"][0]]
        for these in (rows, other)
    )
    assert np.array_equal(first, second)


def test_matches_put_in_order_a_few_at_a_time_join_up_to_the_same_stream(league):
    actions = league["actions"]
    actions = stream.on_ball(actions[actions["match_id"].isin(actions["match_id"].unique()[:6])])
    pieces = [stream.in_order(own) for _, own in actions.groupby(actions["match_id"].factorize()[0] % 3)]
    pd.testing.assert_frame_equal(stream.joined(pieces[::-1]), stream.in_order(actions))


def test_chances_keep_their_level_when_a_long_history_is_thinned_further(league, monkeypatch):
    actions = league["actions"]
    rows = stream.in_order(stream.on_ball(actions[actions["match_id"].isin(actions["match_id"].unique()[:60])]))
    monkeypatch.setattr(vaep, "_MOST_KEPT", len(rows) // 25)
    features = states.features(rows)
    fold, models = next(vaep.by_fold(rows, features))
    own = (rows["fold"] == fold).to_numpy()
    assert models.kept == pytest.approx(0.04, rel=0.01)
    undecided = ~own & (rows["goal"] == 0)
    assert models.chances(features[undecided])[:, 0].mean() == pytest.approx(models.base_rates[0], rel=0.25)
