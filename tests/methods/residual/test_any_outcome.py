"""Quick versions of benchmarks/any_outcome_errors.py. Bounds allow for the small number of tables."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.hazard_regression import PHReg

from benchmarks import any_outcome_errors as simulated
from fairshot.methods.residual import fit_quality
from fairshot.methods.residual.any_outcome import rank_any
from fairshot.methods.residual.expectation import Context, Kind, Outcome, expected
from fairshot.methods.residual.feature_tests import ADDS, DETERMINED, feature_tests
from fairshot.methods.residual.resampling import resampled_intervals
from fairshot.simulation.any_table import any_table
from fairshot.stats import folds
from fairshot.stats.fitting.cox import fit_cox


@pytest.mark.parametrize("kind", ["binary", "skewed", "time"])
def test_with_no_skill_about_one_in_twenty_is_singled_out(kind):
    boards = simulated.boards(kind, 50, 16, 10)
    assert boards["p"].notna().all()
    assert 0.01 < (boards["p"] < 0.05).mean() < 0.07
    assert ((boards["low"] > 0) | (boards["high"] < 0)).equals(boards["p"] < 0.05)


def test_intervals_cover_what_skill_added_to_a_number():
    boards = simulated.boards("points", 40, 60, 4, skill_sd=0.6)
    assert 0.9 < boards["added"].between(boards["low"], boards["high"]).mean() < 0.99
    assert np.polyfit(boards["added"], boards["residual"], 1)[0] == pytest.approx(1, abs=0.15)


def test_erratic_actors_are_not_taken_for_good_or_poor_ones():
    table = any_table("normal", 100, 30, seed=0)
    erratic = table.index < 600
    table["y"] += erratic * np.random.default_rng(1).normal(0, 6, len(table))
    outcome, features, fold = simulated.prepared("normal", table)
    context = Context.of(features, fold)
    board = rank_any(outcome, expected(outcome, context), table["actor"], context, 20)
    assert (board.loc[table["actor"][erratic].unique(), "p"] < 0.05).sum() <= 3


def test_a_fragile_player_is_found_and_the_hazard_model_is_calibrated():
    table = any_table("time", 30, 40, seed=0)
    fragile = table["actor"] == "Actor 3"
    table.loc[fragile, ["y", "event"]] = np.c_[np.ceil(table["y"][fragile] / 4), table["event"][fragile]]
    outcome, features, fold = simulated.prepared("time", table)
    context = Context.of(features, fold)
    means = expected(outcome, context)
    board = rank_any(outcome, means, table["actor"], context, 20)
    assert (board.index[0], board["verdict"].iloc[0]) == ("Actor 3", "clear")
    bins = fit_quality.calibration(outcome, means)
    assert bins["predicted"].between(bins["low"], bins["high"]).sum() >= 9


@pytest.mark.parametrize(("kind", "why"), [("normal", "too few rows"), ("time", "too few events to expect")])
def test_too_few_rows_give_an_estimate_and_no_verdict(kind, why):
    board = simulated.boards(kind, 20, 4, 1)
    assert board["residual"].notna().all()
    assert board[["low", "high", "p", "q", "verdict"]].isna().all(axis=None)
    assert set(board["no_verdict_because"]) == {why}


@pytest.mark.parametrize("kind", ["binary", "time"])
def test_no_row_is_scored_by_a_model_that_saw_its_fold(kind):
    table = any_table(kind, 20, 50, seed=0)
    outcome, features, fold = simulated.prepared(kind, table)
    context, own = Context.of(features, fold), (fold == 0).to_numpy()
    before = expected(outcome, context)
    flipped = type(outcome)(outcome.kind, np.where(own, 1 - outcome.observed, outcome.observed), outcome.time)
    after = expected(flipped, context)
    assert after[own] == pytest.approx(before[own])
    assert after[~own] != pytest.approx(before[~own])


def test_the_convolution_gives_what_draws_give():
    rng = np.random.default_rng(0)
    errors, sds = rng.lognormal(size=500), rng.uniform(0.5, 2, 12)
    draws = rng.choice(errors - errors.mean(), (400_000, 12)) @ sds + rng.normal(0, 3, 400_000)
    found = resampled_intervals([sds], errors, np.array([20.0]), np.array([9.0])).iloc[0]
    slow = [*(20 - np.quantile(draws, [0.975, 0.025])), 2 * (draws > 20).mean()]
    assert found.tolist() == pytest.approx(slow, rel=0.05, abs=0.002)


def test_the_cox_model_matches_statsmodels():
    table = any_table("time", 10, 30, seed=1)
    design, time, event = table[["range", "load"]].to_numpy(), table["y"].to_numpy(), table["event"].to_numpy()
    ours = fit_cox(design, time, event, ridge=0)
    assert ours.coefficients == pytest.approx(PHReg(time, design, event, ties="breslow").fit().params, abs=1e-4)
    assert np.exp(ours.log_cumulative_hazard(design, time)).sum() == pytest.approx(event.sum(), rel=1e-3)


@pytest.mark.parametrize("kind", ["binary", "normal", "time"])
def test_feature_tests_find_what_drives_the_outcome_and_which_way(kind):
    tests = simulated.tests(kind, 800, 1, lift=0.5).set_index("name")
    assert set(tests.loc[["range", "echo", "idle"], "verdict"]) == {ADDS}
    assert tests.loc["range", "z"] < 0 < tests.loc["echo", "z"]
    assert tests.loc[["side", "idle"], "df"].tolist() == [2, 4]


def test_features_that_only_follow_the_drivers_have_even_p_values():
    p = simulated.tests("normal", 300, 15).query("name not in @simulated.DRIVERS")["p"].dropna()
    assert len(p) > 60
    assert (p < 0.05).mean() < 0.12 and 0.35 < (p < 0.5).mean() < 0.65


def test_a_few_fragile_players_do_not_make_age_a_cause():
    tables = [any_table("normal", 20, 20, seed, skill_sd=1.5) for seed in range(12)]

    def findings(actor):
        prepared = [(simulated.prepared("normal", table), table) for table in tables]
        return sum(
            feature_tests(outcome, table[["age"]], fold, actor(table))["p"].iloc[0] < 0.05
            for (outcome, _, fold), table in prepared
        )

    assert findings(lambda table: table["actor"]) <= 2 < findings(lambda table: table.index.to_series())


def test_a_copied_feature_and_a_short_table_get_no_test():
    outcome, features, fold = simulated.prepared("binary", any_table("binary", 20, 20, seed=0))
    copied = features[["range", "load"]].assign(yards=features["range"] * 1.09)
    tests = feature_tests(outcome, copied, fold, pd.Series(range(400)), {"reach": ["range", "yards"]}).set_index("name")
    assert set(tests.loc[["range", "yards"], "no_verdict_because"]) == {DETERMINED}
    assert tests.loc["reach", ["df", "verdict"]].tolist() == [1, ADDS]
    assert simulated.tests("time", 40, 1)["p"].isna().all()


def test_dealt_folds_keep_groups_whole_and_fill_every_fold():
    groups = pd.Series(list("abcde") * 3)
    dealt = folds.dealt(groups)
    assert set(dealt) == set(range(folds.FOLDS))
    assert (dealt.groupby(groups).nunique() == 1).all()


def test_a_category_of_many_idle_levels_does_not_keep_trees_from_the_other_columns():
    rng = np.random.default_rng(0)
    known = pd.DataFrame(rng.uniform(-1, 1, (4_000, 2)), columns=["x", "z"])
    truth = 2 * (np.abs(known["x"]) + np.abs(known["z"]) < 0.8).to_numpy()
    outcome, fold = Outcome(Kind.NUMERIC, truth + rng.normal(size=4_000)), pd.Series(np.arange(4_000) % 5)
    venue = rng.integers(0, 100, 4_000).astype(str)
    plain, with_venue = (
        np.mean((expected(outcome, Context.of(features, fold)) - truth) ** 2)
        for features in (known, known.assign(venue=venue))
    )
    assert with_venue < plain + 0.1
