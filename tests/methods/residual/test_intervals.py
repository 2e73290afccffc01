import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from scipy.special import expit, logit

from fairshot.methods.residual.intervals import Alternative, goal_intervals, log_poisson_binomial
from fairshot.methods.residual.verdicts import benjamini_hochberg, verdicts


def one(chances, goals, blur_sd=0.3, alternative=Alternative.EITHER):
    chances = np.asarray(chances)
    return goal_intervals([chances], np.array([goals - chances.sum()]), np.array([blur_sd]), alternative).iloc[0]


def test_goal_distribution_matches_scipy():
    chances = np.random.default_rng(0).uniform(0.01, 0.9, (1, 30))
    assert np.exp(log_poisson_binomial(chances))[0] == pytest.approx(stats.poisson_binom(chances[0]).pmf(range(31)))


def test_limits_match_a_slow_inversion_that_shifts_every_shots_log_odds():
    chances = np.random.default_rng(1).beta(1, 7, 40)

    def upper_tail(skill):
        return stats.poisson_binom(expit(logit(chances) + skill)).pmf(range(41)) @ stats.norm.cdf(range(41), 8.3, 0.5)

    skills = [optimize.brentq(lambda t, tail=tail: upper_tail(t) - tail, -5, 5) for tail in (0.025, 0.975)]
    slow = [expit(logit(chances) + skill).sum() - chances.sum() for skill in skills]
    assert one(chances, 8.3, 0.5).tolist() == pytest.approx([*slow, 2 * upper_tail(0)])


def test_without_blur_it_is_the_mid_p_binomial_test():
    mid_p = stats.binom.sf(9, 50, 0.1) + stats.binom.pmf(9, 50, 0.1) / 2
    assert one([0.1] * 50, 9, 1e-6, Alternative.ABOVE)["p"] == pytest.approx(mid_p)
    assert one([0.1] * 50, 9, 1e-6, Alternative.BELOW)["p"] == pytest.approx(1 - mid_p)


def test_a_player_without_goals_keeps_an_upper_limit():
    found = one([0.1] * 25, 0)
    assert found["low"] == pytest.approx(-2.5)
    assert 0 < found["high"] < 2


@pytest.mark.parametrize(("chance", "goals"), [(0.07, -1.5), (0.93, 24.5)])
def test_a_correction_cannot_make_a_record_rarer_than_the_most_extreme_one(chance, goals):
    found = one([chance] * 23, goals, 0.5)
    assert found["p"] == pytest.approx(0.93**23, abs=0.02)
    assert found["low"] < 0 < found["high"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(0.001, 0.95), min_size=1, max_size=70), st.floats(0, 1), st.sampled_from(Alternative))
def test_the_interval_leaves_out_zero_exactly_when_p_is_small(chances, share, alternative):
    goals, expected = round(share * len(chances)), sum(chances)
    found = one(chances, goals, alternative=alternative)
    assert -expected - 1e-6 <= found["low"] <= goals - expected + 1e-6
    assert goals - expected - 1e-6 <= found["high"] <= len(chances) - expected + 1e-6
    assert (found["low"] > 0 or found["high"] < 0) == (found["p"] < 0.05)


def test_adjustment_matches_scipy():
    p = pd.Series(np.random.default_rng(0).random(50).round(2) ** 3)
    assert benjamini_hochberg(p).to_numpy() == pytest.approx(stats.false_discovery_control(p))


def test_nobody_is_clear_while_their_interval_holds_zero():
    words = verdicts(pd.Series([0.001, 0.03, 0.08]), pd.Series([0.01, 0.5, 0.08]))
    assert words.tolist() == ["clear", "suggestive", "cannot be told from luck"]
