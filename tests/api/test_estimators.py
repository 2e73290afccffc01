"""The estimators give the app's numbers, and behave as scikit-learn's users expect."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

import fairshot
from fairshot import simulation
from fairshot.features.action_values.analysis.action_values import valued
from fairshot.features.model_lab.analysis import lab
from fairshot.methods.xg import lab as experiments
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import folds, splits


@pytest.fixture
def simulated(league, monkeypatch):
    monkeypatch.setattr(simulation, "league", lambda *_, **__: league)
    return fairshot.open_workspace().simulated_league()


@parametrize_with_checks([fairshot.XGClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_on_the_apps_folds_it_gives_the_default_learners_xg(simulated):
    shots = simulated.shots.query("situation != 'penalty'").sort_values("shot_id")
    split = PredefinedSplit(folds.folds(shots["match_id"]))
    xg = cross_val_predict(fairshot.XGClassifier(), shots, shots["goal"], cv=split, method="predict_proba")[:, 1]
    unpooled = replace(lab.bench(simulated), pooled=None)
    expected = experiments.held_out(unpooled, Recipe(), splits.rounds(unpooled.shots, "match"))["xg"]
    assert xg == pytest.approx(expected[unpooled.shots.index].to_numpy(), abs=1e-9)
    assert np.corrcoef(xg, unpooled.shots["xg"])[0, 1] > 0.98


def test_places_alone_recover_a_known_chance_and_outcomes_do_not_leak():
    random = np.random.default_rng(0)
    shots = pd.DataFrame({"x": random.uniform(75, 103, 6000), "y": random.uniform(20, 48, 6000)})
    truth = expit(2.5 - 1.9 * np.log(np.hypot(105 - shots["x"], 34 - shots["y"])))
    shots = shots.assign(goal=random.random(6000) < truth, situation=["penalty", *["open_play"] * 5999])
    model = fairshot.XGClassifier().fit(shots, shots["goal"])
    xg = model.predict_proba(shots.assign(goal=False))[:, 1]
    assert xg[0] == pytest.approx(0.76) and np.abs(xg - truth)[1:].mean() < 0.015
    assert model.explain(shots).sum(axis=1).to_numpy() == pytest.approx(model.decision_function(shots))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": 118.0}, "x must be in metres, from 0 to 105, not 118"),
        ({"x": 0.9}, "none is above 1"),
        ({"y": np.nan}, "unplaced"),
        ({"body_part": "Head"}, "not Head"),
    ],
)
def test_shots_that_it_would_misread_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        fairshot.XGClassifier().fit(pd.DataFrame({"x": [90.0, 99.0], "y": 30.0}).assign(**change), [0, 1])


@pytest.mark.parametrize(("key", "model"), [("xt", "ExpectedThreat"), ("vaep", "VAEP")])
def test_action_values_are_the_apps_in_whatever_order_the_rows_come(simulated, key, model):
    actions = simulated.actions.sample(frac=1, random_state=0)
    fitted = getattr(fairshot, model)().fit(actions)
    rated = actions.join(fitted.rate(actions)).query("type != 'shot_penalty'")
    cells = valued(simulated, key).cells.read()
    assert rated.groupby("player_id")[f"{key}_value"].sum().to_dict() == pytest.approx(
        cells.groupby("player_id")["value"].sum().reindex(rated["player_id"].dropna().unique(), fill_value=0).to_dict()
    )
    one = actions[actions["match_id"] == actions["match_id"].iloc[0]]
    pd.testing.assert_frame_equal(pd.DataFrame(fitted.rate(one)), pd.DataFrame(fitted.rate(actions)).loc[one.index])
    with pytest.raises(fairshot.FairshotError, match="whole matches"):
        getattr(fairshot, model)().fit(one)


def test_what_would_give_a_plausible_wrong_xg_is_refused(simulated):
    shots = simulated.shots
    model = fairshot.XGClassifier().fit(shots, shots["goal"])
    with pytest.raises(ValueError, match=r"fitted with .*body_part"):
        model.predict_proba(shots.rename(columns={"body_part": "bodypart"}))
    with pytest.raises(ValueError, match="must attack towards"):
        model.predict_proba(shots.assign(x=shots["x"].where(shots.index % 2 == 0, 105 - shots["x"])))
    with pytest.raises(ValueError, match="not goal and miss"):
        fairshot.XGClassifier().fit(shots, shots["goal"].map({1: "goal", 0: "miss"}))
    grid = shots.iloc[[0] * 106].assign(x=np.arange(106.0), y=34.0, situation="open_play")
    assert len(model.predict_proba(grid)) == 106


def test_actions_that_are_filtered_repeated_or_on_another_pitch_are_refused(simulated):
    actions = simulated.actions
    for wrong, message in [
        (actions.query("result == 'success'"), "filter the values afterwards"),
        (pd.concat([actions, actions]), "given twice"),
        (actions.assign(x=actions["x"] * 120 / 105), "x must be in metres"),
    ]:
        with pytest.raises(fairshot.FairshotError, match=message):
            fairshot.ExpectedThreat().fit(wrong)
