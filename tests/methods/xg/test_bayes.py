import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit, logsumexp

from fairshot.errors import FairshotError
from fairshot.methods.xg.bayes import design, posterior, priors
from fairshot.methods.xg.bayes.design import INTERCEPT
from fairshot.methods.xg.bayes.posterior import QUICK, Effort
from fairshot.methods.xg.bayes.priors import Belief
from fairshot.simulation import team_effects as simulated

NAMES, TEAMS = ["distance_m"], [("team", INTERCEPT)]
WEAK = priors.weak(NAMES)


def rows_of(shots, varying=TEAMS):
    return design.design(shots, shots, NAMES, varying)


def test_draws_and_loo_agree_with_a_posterior_worked_out_on_a_grid():
    shots = simulated.shots(0, 0.0, teams=1, each=60)[0]
    rows, prior = rows_of(shots, []), priors.skew_normal(NAMES)
    grid = np.stack(np.meshgrid(np.linspace(-14, 1, 400), np.linspace(-12, 3, 400)), axis=-1).reshape(-1, 2)
    each = stats.bernoulli.logpmf(rows.goal, expit(grid @ rows.x.T))
    log_density = each.sum(axis=1) + stats.norm.logpdf(grid[:, 0], 0, 5) + stats.skewnorm.logpdf(grid[:, 1], -1, -1, 5)
    weight = np.exp(log_density - logsumexp(log_density))
    mean = weight @ grid
    found = posterior.sample(rows, prior)
    assert found.diagnosis.converged
    assert found.fixed.mean(axis=0) == pytest.approx(mean, abs=0.08)
    assert found.fixed.std(axis=0) == pytest.approx(np.sqrt(weight @ (grid - mean) ** 2), rel=0.06)
    assert priors.mode(rows.x, rows.goal, prior)[0] == pytest.approx(grid[log_density.argmax()], abs=0.04)
    exact = logsumexp(log_density) - logsumexp(log_density[:, None] - each, axis=0)
    assert posterior.loo(rows, found)["elpd"].sum() == pytest.approx(exact.sum(), abs=0.4)


def test_intervals_cover_the_true_team_effects_and_nothing_compiles_again():
    from fairshot.methods.xg.bayes import nuts

    covered, compiled = [], set()
    for seed in range(15):
        shots, truth = simulated.shots(seed, 0.35, each=100 - seed)
        low, high = np.quantile(posterior.sample(rows_of(shots), WEAK, QUICK).effects, posterior.TAILS, axis=0)
        covered.append(((low <= truth[INTERCEPT]) & (truth[INTERCEPT] <= high)).mean())
        compiled.add(nuts._stride._cache_size())
    assert 0.85 <= np.mean(covered) <= 0.95
    assert len(compiled) == 1


def test_held_out_shots_owe_nothing_to_their_goals_and_an_unseen_team_is_the_population():
    shots = simulated.shots(1, 0.6)[0]
    taught = (shots["team_id"] != "t00").to_numpy() & (shots.index % 4 > 0)

    def scored(table):
        rows = rows_of(table)
        found = posterior.sample(rows, WEAK, QUICK, taught)
        return found, *posterior.held_out(rows, found, taught, pd.factorize(table["team_id"])[0])

    found, held, totals = scored(shots)
    assert scored(shots.assign(goal=shots["goal"].where(taught, 1)))[1].equals(held)
    unseen = shots.loc[held.index, "team_id"] == "t00"
    population = design.as_model(NAMES, found.fixed.mean(axis=0), np.array([])).log_odds(shots.loc[held.index])
    assert held["xg"][unseen].to_numpy() == pytest.approx(expit(population)[unseen])
    assert (held["own"][~unseen] != 0).all()
    assert totals["xg"].sum() == pytest.approx(held["xg"].sum())
    assert ((totals["low"] < totals["xg"]) & (totals["xg"] < totals["high"])).all()


def test_draws_that_miss_the_standard_are_not_called_converged():
    found = posterior.sample(rows_of(simulated.shots(0, 0.3)[0]), WEAK, Effort(2, 100, 1.01, 5_000))
    assert (found.diagnosis.converged, found.diagnosis.draws) == (False, 400)


def test_a_transferred_prior_is_the_sources_fit_with_its_covariance_scaled():
    rows = rows_of(simulated.shots(2, 0.0, each=400)[0])
    theirs, prior = sm.Logit(rows.goal, rows.x).fit(disp=0), priors.transferred(NAMES, rows.x, rows.goal)
    assert prior.mean == pytest.approx(theirs.params, abs=0.005)
    assert np.sqrt(np.diag(prior.covariance)).mean() == pytest.approx(0.5)
    scale = np.array(prior.covariance) / theirs.cov_params()
    assert scale == pytest.approx(np.full((2, 2), scale[0, 0]), rel=0.01)


def test_a_coachs_words_become_the_chances_that_they_name():
    beliefs = {INTERCEPT: Belief(0.2, "Very sure"), "head": Belief(0.5, "Fairly sure")}
    prior = priors.from_beliefs(priors.weak(["head", "distance_m"]), beliefs)
    assert expit(np.cumsum(prior.mean[:2])) == pytest.approx([0.2, 0.1])
    assert np.exp(np.quantile(prior.draws(40_000)[:, 1], 0.95) - prior.mean[1]) == pytest.approx(1.5, rel=0.02)
    assert prior.covariance[2][2] == WEAK.covariance[1][1]
    with pytest.raises(FairshotError, match="120% of the time"):
        priors.from_beliefs(priors.weak(["head"]), beliefs | {"head": Belief(6, "A hunch")})


def test_skew_normal_draws_follow_scipys():
    assert stats.kstest(priors.skew_normal(NAMES).draws()[:, 1], stats.skewnorm(-1, -1, 5).cdf).pvalue > 0.01


def test_the_wasserstein_impact_between_normals_has_a_closed_form():
    random = np.random.default_rng(0)
    joint, each = posterior.wasserstein_impact(
        random.normal([3, 0], [1, 5], (40_000, 2)), random.normal(0, 1, (40_000, 2))
    )
    assert [joint, *each] == pytest.approx([5, 3, 4], rel=0.02)


def test_a_cancelled_fit_has_left_the_sampler_when_it_raises(monkeypatch):
    from fairshot.methods.xg.bayes import nuts

    inside, real = set(), nuts.chain

    def chain(given, seed, *more):
        inside.add(seed)
        try:
            return real(given, seed, *more)
        finally:
            inside.remove(seed)

    def cancel(done):
        if done > 0.1:
            raise FairshotError("cancelled")

    monkeypatch.setattr(nuts, "chain", chain)
    with pytest.raises(FairshotError, match="cancelled"):
        posterior.sample(rows_of(simulated.shots(0, 0.3)[0]), WEAK, Effort(2, 100, 1.01, 5_000), progress=cancel)
    assert not inside
