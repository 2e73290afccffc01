import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from fairshot.stats import scores


def draw(size, seed=0):
    rng = np.random.default_rng(seed)
    chance = rng.beta(1, 8, size).round(2).clip(0.01, 0.99)
    return (rng.random(size) < chance).astype(int), chance


def test_scores_match_scikit_learn_ties_included():
    outcome, chance = draw(2000)
    ours = scores.score(outcome, chance)
    theirs = [f(outcome, chance) for f in (metrics.roc_auc_score, metrics.brier_score_loss, metrics.log_loss)]
    assert [ours.auc, ours.brier, ours.log_loss] == pytest.approx(theirs)


def test_auc_needs_both_outcomes():
    assert scores.score([0, 0], [0.1, 0.2]).auc is None


def test_ece_is_the_planted_bias():
    outcome, chance = draw(200_000)
    assert scores.score(outcome, chance + 0.05).ece == pytest.approx(0.05, abs=0.002)


def test_bands_are_exact_binomial_intervals():
    bins = scores.calibration(*draw(300))
    assert bins["count"].sum() == 300
    for row in bins.to_dict("records"):
        assert (row["low"], row["high"]) == pytest.approx(
            stats.binomtest(row["successes"], row["count"]).proportion_ci()
        )


def test_the_calibration_test_holds_its_size_and_finds_a_bias():
    assert 0.02 < np.mean([scores.calibration_p_value(*draw(2000, seed)) < 0.05 for seed in range(300)]) < 0.09
    outcome, chance = draw(5000)
    assert scores.calibration_p_value(outcome, chance * 0.7) < 0.001
