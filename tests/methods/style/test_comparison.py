"""The comparisons, on leagues of counts whose truth is known."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairshot.methods.style import comparison
from fairshot.methods.style.comparison import League

TEAMS, MEASURES = 14, 12


def league_of(seed, own=0.0, opponent=0.0, ahead=0.0, fixtures=None):
    """Shares of about 0.3. The effects are by team and measure, or one for all; `ahead` is added when leading."""
    rng = np.random.default_rng(seed)
    pairs = np.array(fixtures or rng.permutation(list(itertools.permutations(range(TEAMS), 2))))
    team, other = pairs.ravel(), pairs[:, ::-1].ravel()
    sides = pd.DataFrame({"team_id": team, "opponent_id": other, "season": "1", "venue": np.tile([1, -1], len(pairs))})
    own, opponent, ahead = (np.broadcast_to(it, (TEAMS, MEASURES)) for it in (own, opponent, ahead))
    rate = 0.3 + own[team] + opponent[other] + rng.normal(0, 0.02, (len(team), MEASURES))
    rate = rate[:, None] + ahead[team][:, None] * np.array([0, 0, 1])[:, None]
    bottom = np.repeat(rng.poisson(300 * rng.dirichlet([1, 3, 1], len(team)))[..., None], MEASURES, axis=2)
    return League(sides, rng.binomial(bottom, rate).astype(float), bottom.astype(float), pd.Index(range(MEASURES)))


def last(league, team, matches=10):
    own = np.flatnonzero(league.sides["team_id"] == team)[-matches:]
    return league.sides.index.isin(own)


def test_teams_that_are_all_alike_seldom_have_a_finding_of_any_kind():
    found = []
    for league in (league_of(seed, ahead=0.05) for seed in range(15)):
        for team in range(TEAMS):
            now, season, newest = last(league, team), last(league, team, 99), last(league, team, 1)
            tables = (
                comparison.profile(league, now),
                comparison.change(league, now, season & ~now),
                comparison.by_score(league, now, "leading"),
                comparison.one_match(league, newest, season & ~newest),
            )
            found.append([comparison.judged(table)["clear"].any() for table in tables])
    assert (np.mean(found, axis=0) <= 0.1).all() and np.any(found)


def test_intervals_hold_the_true_rate_and_real_habits_are_found():
    held, told = [], []
    for seed in range(8):
        truth = np.random.default_rng(seed).choice([-0.06, 0, 0.06], (TEAMS, MEASURES))
        league = league_of(seed, truth)
        for team in range(TEAMS):
            table = comparison.judged(comparison.profile(league, last(league, team)))
            held += list((table["low"] <= 0.3 + truth[team]) & (0.3 + truth[team] <= table["high"]))
            told += list((table["clear"] & (np.sign(table["z"]) == np.sign(truth[team])))[truth[team] != 0])
    assert 0.94 < np.mean(held) < 0.985 and np.mean(told) > 0.9


def test_what_the_opponents_brought_out_is_no_habit():
    soft = np.where(np.arange(TEAMS) >= 10, 0.15, 0)[:, None]
    everyone = list(itertools.permutations(range(TEAMS), 2))
    league = league_of(0, opponent=soft, fixtures=sorted(everyone, key=lambda pair: 0 in pair and max(pair) >= 10))
    table = comparison.judged(comparison.profile(league, last(league, 0, 8)))
    assert (table["low"] > table["league"]).all()
    assert table["expected"].mean() == pytest.approx(0.45, abs=0.025) and table["clear"].sum() <= 2


def test_a_change_with_the_score_counts_only_beyond_the_leagues():
    ahead = np.full((TEAMS, MEASURES), 0.05)
    ahead[0, 0] = 0.25
    league = league_of(1, ahead=ahead)
    table = comparison.judged(comparison.by_score(league, last(league, 0, 26), "leading"))
    assert table.at[0, "z"] > 8 and table["clear"][1:].sum() <= 1
    assert table["usual"][1:].mean() == pytest.approx(0.05, abs=0.01)


def test_without_a_league_equal_matches_give_students_interval():
    league = league_of(2)
    league = League(league.sides, league.top, np.full_like(league.bottom, 1 / 3), league.keys)
    own = last(league, 3, 7)
    wanted = stats.ttest_1samp(league.top[own].sum(1), 0).confidence_interval()
    np.testing.assert_allclose(comparison.alone(league, own)[["low", "high"]].T, wanted)
    assert comparison.alone(league, last(league, 3, 2))["low"].isna().all()


def test_the_nearest_team_is_the_twin_and_a_repeated_measure_is_said_once():
    truth = np.random.default_rng(0).normal(0, 0.05, (TEAMS, MEASURES))
    truth[5], truth[:, 1] = truth[0], truth[:, 0]
    truth[:, :2] *= 2
    league = league_of(3, truth)
    values = comparison.by_team(league, np.ones(len(league.sides), bool), adjusted=True)
    assert comparison.distances(values, 0).index[0] == 5
    assert comparison.leading(league, pd.Series({0: 5.0, 1: -6.0, 2: 1.0}), 3) == [1, 2]
