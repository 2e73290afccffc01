import numpy as np
import pytest
from scipy.special import logit

from fairshot.methods.xg import features, model, reference
from fairshot.stats import scores

REFERENCES = reference.shipped(chosen=["statsbomb"])


@pytest.fixture(scope="module")
def fitted(league):
    shots = features.modelled(league["shots"])
    known = features.shot_features(shots, league["freeze_frames"])
    return shots, known, model.fit(shots, known, REFERENCES)


def test_xg_is_close_to_the_true_chances(fitted):
    shots, known, xg_model = fitted
    xg = xg_model.predict(shots, known)
    assert set(xg["source"]) == {model.OWN}
    assert np.corrcoef(xg["xg"], shots["provider_xg"])[0, 1] > 0.93
    assert xg["xg"].sum() == pytest.approx(shots["goal"].sum(), rel=0.03)


def test_a_matchs_own_goals_never_reach_its_xg_even_under_another_id(fitted):
    shots, known, xg_model = fitted
    own = shots["match_id"] == shots["match_id"].iloc[0]
    refitted = model.fit(shots.assign(goal=shots["goal"].mask(own, 1)), known, REFERENCES)
    before, after = xg_model.predict(shots, known)["xg"], refitted.predict(shots, known)["xg"]
    assert after[own].equals(before[own])
    assert not np.allclose(after[~own], before[~own])
    assert refitted.predict(shots[own].assign(match_id="simulated:renamed"), known)["xg"].equals(before[own])


def test_shuffled_goals_cannot_be_predicted(fitted):
    shots, known, _ = fitted
    shuffled = shots.assign(goal=np.random.default_rng(0).permutation(shots["goal"]))
    xg = model.fit(shuffled, known, REFERENCES).predict(shuffled, known)["xg"]
    assert scores.auc(shuffled["goal"], xg) == pytest.approx(0.5, abs=0.045)


@pytest.mark.parametrize("outside", [False, True])
def test_shap_values_add_up_to_the_log_odds_of_the_xg(fitted, outside):
    shots, known, xg_model = fitted
    assert xg_model.own["simulated"].without_fold[0].trees
    chosen = xg_model.from_outside() if outside else xg_model
    total = chosen.explain(shots, known).sum(axis=1)
    assert total.to_numpy() == pytest.approx(logit(chosen.predict(shots, known)["xg"]).to_numpy(), abs=1e-8)


def test_saving_and_the_order_of_rows_change_nothing(fitted):
    shots, known, xg_model = fitted
    assert model.XgModel.from_json(xg_model.to_json()).predict(shots, known).equals(xg_model.predict(shots, known))
    assert model.fit(shots[::-1], known[::-1], REFERENCES) == xg_model


@pytest.mark.parametrize("case", ["few shots", "no goals", "one match"])
def test_data_that_cannot_train_a_model_borrows_the_reference(fitted, case):
    shots, known, _ = fitted
    shots = {"few shots": shots[:1399], "no goals": shots.assign(goal=0), "one match": shots.assign(match_id="m")}[case]
    assert model.fit(shots, known, REFERENCES).own == {}


@pytest.mark.parametrize("kind", reference.KINDS)
def test_reference_models_rate_shots_they_never_saw_sensibly(fitted, league, kind):
    shots, known, xg_model = fitted
    if kind == reference.WITHOUT_FRAMES:
        known = features.shot_features(shots, league["freeze_frames"][:0])
    xg = xg_model.from_outside().predict(shots, known)
    assert set(xg["source"]) == {kind}
    assert scores.auc(shots["goal"], xg["xg"]) > 0.72
    assert 0.07 < xg["xg"].mean() < 0.16
    assert REFERENCES[kind].credit
