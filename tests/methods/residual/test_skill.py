import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks import forecast_errors
from fairshot.methods.residual.intervals import goal_intervals, luck_band
from fairshot.methods.residual.skill import MARGIN, forecasts, rows_to_tell


def forecast_of(records, chance=0.1):
    """Each record is a player's shots and goals."""
    actor = np.repeat(range(len(records)), [shots for shots, _ in records])
    outcome = np.concatenate([np.arange(shots) < goals for shots, goals in records]).astype(int)
    rows = pd.DataFrame({"actor": actor, "outcome": outcome, "chance": chance, "outside_chance": chance})
    return forecasts(rows.assign(borrowed=False), pd.DataFrame(index=rows.index))[0].sort_index()


def test_on_simulated_skill_it_beats_zero_and_its_intervals_hold():
    found = forecast_errors.summary(pd.concat(forecast_errors.simulated(150, 300, 0.3, seed) for seed in range(8)))
    assert found["error against zero's"] < 0.75
    assert 0.85 < found["covered"] < 0.95
    assert 0.85 < found["rank covered"] < 0.97
    assert found["wrongly about average"] <= 0.05


def test_a_long_average_record_is_shown_to_be_average_and_a_short_one_is_not():
    found = forecast_of([(1_000, 100), (30, 3), *[(400, 40)] * 20])
    assert found["about_average"][:2].tolist() == [True, False]
    assert found["chance_above"][1] == pytest.approx(0.5, abs=0.02)
    assert found["high"][1] > 0.3  # a league that looks alike does not make a stranger known to be average
    assert found.loc[0, ["goals_low", "goals_high"]].tolist() == pytest.approx(
        stats.binom.ppf([0.05, 0.95], 100, 0.1), abs=1
    )


def test_a_hot_streak_is_trusted_less_than_a_long_good_record():
    found = forecast_of([(10, 5), (800, 120), *[(300, goals) for goals in range(18, 43)]])
    assert 0 < found["per_100"][0] < found["per_100"][1] < 5
    assert pd.isna(found["rank"][0]) and found["rank"][1] == 1


def test_the_shots_to_tell_give_the_promised_power():
    shots = round(rows_to_tell(100, 10, 9))
    power = stats.binom.sf(stats.binom.isf(0.025, shots, 0.1) - 0.5, shots, 0.1 * (1 + MARGIN))
    assert power == pytest.approx(0.8, abs=0.04)


def test_the_band_of_luck_is_the_binomials():
    low, high = luck_band(np.full(80, 0.12))
    assert np.array([low, high]).tolist() == stats.binom.ppf([[0.025], [0.975]], range(1, 81), 0.12).tolist()


@pytest.mark.parametrize("shots", [1_500, 2_000])
def test_long_records_match_the_exact_binomial_on_either_side_of_the_shortcut(shots):
    goals = 0.1 * shots + 30
    found = goal_intervals([np.full(shots, 0.1)], np.array([30.0]), np.array([0.3])).iloc[0]
    exact = shots * stats.beta.ppf([0.025, 0.975], goals + 0.5, shots - goals + 0.5) - 0.1 * shots
    assert found[["low", "high"]].tolist() == pytest.approx(exact, abs=3.2)
    assert found["p"] == pytest.approx(2 * stats.binom.sf(goals - 1, shots, 0.1), abs=0.01)
