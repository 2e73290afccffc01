import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from fairshot.stats import folds
from fairshot.stats.fitting.boosted import fit_boosted
from fairshot.stats.fitting.smooth import Factor, fit_smooth

A, B = Factor("a"), Factor("b")


def draw(size, log_odds):
    rng = np.random.default_rng(0)
    features = pd.DataFrame(rng.normal(1, 1, (size, 2)), columns=["a", "b"])
    return features, (rng.random(size) < expit(log_odds(features))).astype(float).to_numpy()


def test_a_groups_fold_depends_on_its_id_alone():
    ids = pd.Series([f"match {number}" for number in range(1000)])
    assert folds.folds(ids[::-7]).equals(folds.folds(ids)[::-7])
    assert folds.folds(ids).value_counts().between(160, 240).all()


def test_smooth_fit_recovers_known_coefficients():
    features, outcome = draw(40_000, lambda f: -2 + 0.8 * f.a - 0.5 * f.b)
    effects = fit_smooth(features, outcome, [(A,), (B,)]).effects
    assert [effect.coefficient for effect in effects] == pytest.approx([0.8, -0.5], abs=0.04)


def test_the_ridge_is_a_normal_prior_of_the_stated_width():
    features, outcome = draw(60, lambda f: 2 * f.a - 2)
    model = fit_smooth(features, outcome, [(A,)])
    z = stats.zscore(features["a"])
    effect = model.effects[0].coefficient * features["a"].std(ddof=0)
    assert z @ (outcome - expit(model.log_odds(features))) == pytest.approx(effect / 0.4**2, rel=1e-5)


def test_smooth_shap_equals_the_shapley_formula_by_brute_force():
    features, outcome = draw(500, lambda f: f.a * f.b - 1)
    features["b"] += 0.5 * features["a"]
    model = fit_smooth(features, outcome, [(A,), (B,), (A, B)])
    shot = features.iloc[0]

    def value(fixed):
        return model.log_odds(features.assign(**shot[list(fixed)])).mean()

    for name in "ab":
        gains = [value(o[: o.index(name) + 1]) - value(o[: o.index(name)]) for o in itertools.permutations("ab")]
        assert model.shap(features[:1])[name].item() == pytest.approx(np.mean(gains))


def test_trees_find_what_the_smooth_part_cannot_and_shap_still_adds_up():
    def truth(f):
        return -2 + 2.0 * (np.abs(f.a - 1) > 1)

    features, outcome = draw(16_000, truth)
    model = fit_boosted(features[:14_000], outcome[:14_000], [(A,), (B,)])
    new = features[14_000:]
    assert (
        np.abs(model.log_odds(new) - truth(new)).mean() < 0.6 * np.abs(model.smooth.log_odds(new) - truth(new)).mean()
    )
    assert model.explain(new).sum(axis=1).to_numpy() == pytest.approx(model.log_odds(new))


def test_scarce_data_gets_no_trees():
    assert fit_boosted(*draw(2000, lambda f: f.a - 3), [(A,)]).trees is None


def test_neither_part_goes_against_a_known_sign():
    features, outcome = draw(8000, lambda f: f.a + f.b - 3)
    model = fit_boosted(features, outcome, [(A,), (Factor("b", sign=-1),)])
    assert (model.log_odds(features.assign(b=features["b"] + 1)) <= model.log_odds(features) + 1e-12).all()
