from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairshot.methods.ratings import league, scores, tracking
from tests.results import seasons


def test_scores_are_dixon_and_coles_and_are_drawn_with_those_chances():
    home, away, rho = 1.7, 0.9, -0.08
    table = np.outer(*(stats.poisson.pmf(range(13), mean) for mean in (home, away)))
    table[:2, :2] *= [[1 - home * away * rho, 1 + home * rho], [1 + away * rho, 1 - rho]]
    np.testing.assert_allclose(scores.chances(np.array([home]), np.array([away]))[0], table, atol=1e-6)
    goals = scores.drawn(np.full(400_000, home), np.full(400_000, away), np.random.default_rng(0))
    np.testing.assert_allclose(np.histogram2d(*goals, range(14))[0] / 400_000, table, atol=0.002)


def test_ratings_hold_the_truth_in_their_intervals_and_xg_sharpens_them():
    inside, errors = [], []
    for seed in range(6):
        rows = seasons(3, 16, seed)
        with_xg, without = (
            tracking.track(it, {}).matches for it in (rows, rows.assign(home_xg=np.nan, away_xg=np.nan))
        )
        inside.append((without["home_attack"] - rows["true_attack"]).abs() < 1.96 * without["home_attack_sd"])
        errors.append([((it["home_mean"] - rows["true_home"]) ** 2).mean() for it in (with_xg, without)])
    assert pd.concat(inside).mean() == pytest.approx(0.95, abs=0.03)
    assert np.mean(errors, axis=0)[0] < 0.8 * np.mean(errors, axis=0)[1]


def test_a_forecast_knows_nothing_of_its_own_day_or_later():
    rows = seasons()
    later = rows["date"] >= rows.at[120, "date"]
    changed = rows.assign(home_goals=rows["home_goals"] + 5 * later, home_xg=rows["home_xg"] + later)
    before, after = (tracking.track(it, {}).matches["home_mean"] for it in (rows, changed))
    until = rows["date"] <= rows.at[120, "date"]
    assert before[until].equals(after[until]) and (before != after)[~until].all()


def test_a_promoted_club_starts_low_and_one_from_a_known_league_does_not():
    rows = seasons()
    second = rows["season"] > "2019"
    rows[second] = rows[second].replace("Club A", "Club New")
    rows.loc[second, ["home_goals", "away_goals"]] = np.nan
    attacks = [
        now.mean[2 + now.teams.index("Club New")]
        for now in (tracking.track(rows, origins).now for origins in ({}, {("2019/2020", "Club New"): "Above"}))
    ]
    assert attacks[0] < -0.1 and abs(attacks[1]) < 0.05


def test_final_points_are_inside_their_intervals_only_because_the_ratings_are_drawn_too(monkeypatch):
    monkeypatch.setattr(league, "SEASONS", 1000)
    errors = {"drawn": [], "fixed": []}
    for seed in range(25):
        rows = seasons(1, 20, seed).assign(home_xg=np.nan, away_xg=np.nan)
        known, teams = rows[:100], sorted(set(rows["home_id"]))
        table, now, rest = league.table(known, teams, {}), tracking.track(known, {}).now, league.unlisted(known, teams)
        came = league.table(rows, teams, {})["points"][table.index].to_numpy()
        for name, ratings in (("drawn", now), ("fixed", replace(now, covariance=0 * np.array(now.covariance)))):
            ends = league.simulate(ratings, table, rest)
            errors[name] += list((ends.points < came).mean(axis=0) + (ends.points == came).mean(axis=0) / 2)
    assert len(rest) == 280 and (np.sort(ends.places, axis=1) == np.arange(1, 21)).all()
    drawn, fixed = (pd.Series(it).between(0.1, 0.9).mean() for it in errors.values())
    assert drawn == pytest.approx(0.8, abs=0.05) and fixed < 0.73
