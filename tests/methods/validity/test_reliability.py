from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairshot.methods.validity import meta_metrics, repeatability, retrieval
from fairshot.methods.validity.estimates import estimates
from fairshot.methods.validity.panel import Panel

MATCHES = 30


def panel(seed=0, players=600, seasons=3, lasting=0.45, passing=0.15, noise=0.4):
    """A season's variance is made of lasting skill, that season's form, and noise. The second metric is noise alone."""
    rng = np.random.default_rng(seed)
    player, period = np.divmod(np.arange(players * seasons), seasons)
    level = rng.normal(0, lasting**0.5, players)[player] + rng.normal(0, passing**0.5, len(player))
    unit = np.repeat(np.arange(len(player)), MATCHES)
    value = rng.normal(0, (noise * MATCHES) ** 0.5, (len(unit), 2))
    value[:, 0] += level[unit]
    return Panel(["skill", "luck"], unit, value, np.ones_like(value), player, period, np.ones((len(player), 2), bool))


def test_a_known_reliability_is_recovered_every_way():
    known = panel()
    halves = repeatability.split_half(known)["r"]
    meta = meta_metrics.discrimination_and_stability(known)
    assert halves.tolist() == pytest.approx([0.6, 0], abs=0.05)
    assert repeatability.season_to_season(known)["r"].tolist() == pytest.approx([0.45, 0], abs=0.06)
    assert meta["discrimination"].tolist() == pytest.approx([0.6, 0], abs=0.05)
    assert meta["stability"]["skill"] == pytest.approx(0.75, abs=0.07)
    assert np.isnan(meta["stability"]["luck"])
    assert repeatability.half_signal(known, halves)["skill"] == pytest.approx(MATCHES * 0.4 / 0.6, rel=0.2)


@pytest.mark.parametrize(
    ("measure", "truth"), [(repeatability.split_half, 0.6), (repeatability.season_to_season, 0.45)]
)
def test_intervals_cover_the_truth(measure, truth):
    found = pd.DataFrame([measure(panel(seed, players=40, seasons=2)).loc["skill"] for seed in range(200)])
    assert 0.9 <= ((found["low"] < truth) & (truth < found["high"])).mean() <= 0.99


def test_seasons_with_a_gap_do_not_follow_each_other():
    known = panel(seasons=2)
    apart = Panel(known.metrics, known.unit, known.value, known.exposure, known.player, 2 * known.period, known.counted)
    assert repeatability.season_to_season(apart)["r"].isna().all()


@pytest.mark.parametrize("seasons", [1, 3])
def test_the_better_predictor_has_the_edge(seasons):
    table, by_season = repeatability.prediction(panel(seasons=seasons), "skill", ["skill", "luck"])
    assert by_season == (seasons > 1)
    assert table.loc["skill", "edge_low"] > 0 > table.loc["luck", "edge_high"]
    assert table["rival"].tolist() == ["luck", "skill"]


def test_independence_is_one_less_r_squared_whatever_the_scale():
    a, b, c = np.random.default_rng(0).normal(size=(3, 4000))
    rates = pd.DataFrame({"a": np.exp(a), "b": (0.8 * a + 0.6 * b) ** 3, "c": c})
    assert meta_metrics.independence(rates, list(rates)).tolist() == pytest.approx([0.36, 0.36, 1], abs=0.03)
    assert meta_metrics.independence(rates[:11], list(rates)).isna().all()


def test_self_retrieval_runs_from_chance_to_certainty():
    found = retrieval.self_retrieval(panel(players=100, noise=1e-9))
    assert found.loc["skill"].tolist() == pytest.approx([1, 0.01, 1], abs=0.02)
    assert found.loc["luck"].tolist() == pytest.approx([0.01, 0.01, 0.5], abs=0.03)


@pytest.mark.parametrize("signed", [False, True])
def test_any_metrics_interval_covers_its_true_rate(signed):
    rng = np.random.default_rng(0)
    truth, who = rng.uniform(0.5, 3, 500), pd.Series(np.arange(10_000) % 500)
    exposure = pd.Series(rng.uniform(0.2, 1, len(who)))
    mean = truth[who] * exposure
    found = estimates(
        pd.Series(rng.normal(mean, 2 * exposure**0.5) if signed else 0.3 * rng.poisson(mean / 0.3)), exposure, who
    )
    assert 0.93 <= ((found["low"] < truth) & (truth < found["high"])).mean() <= 0.98


def test_evenly_spread_minutes_do_not_give_a_player_away():
    known, rng = panel(players=300, seasons=1), np.random.default_rng(0)
    minutes = rng.uniform(30, 90, 300)[known.unit, None] * np.ones(2)
    goals = replace(known, value=rng.poisson(minutes / 600).astype(float), exposure=minutes)
    plain, blurred = (retrieval.self_retrieval(goals, blur).loc["luck", "found"] for blur in (0, 0.05))
    assert plain > 0.1 > 0.015 > blurred
