"""Quick versions of benchmarks/error_rates.py, on simulated shots. Bounds allow for the smaller number of leagues."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from benchmarks import error_rates
from fairshot.methods.residual.binary import rank_actors
from fairshot.methods.xg import features


@pytest.fixture(scope="module")
def shots_and_features(league):
    shots = features.modelled(league["shots"])
    shots = shots.assign(true_xg=shots["provider_xg"], provider_xg=np.nan)
    return shots, features.shot_features(shots, league["freeze_frames"])


def test_with_no_skill_few_players_fall_on_either_side(shots_and_features):
    boards = error_rates.replayed(*shots_and_features, error_rates.league, 40, 0, 20)
    assert 0.008 < (boards["low"] > 0).mean() <= 0.032
    assert 0.008 < (boards["high"] < 0).mean() <= 0.032
    assert boards.loc[boards["verdict"] == "clear", "league"].nunique() <= 0.15 * 40


def test_with_skill_the_intervals_cover_it(shots_and_features):
    boards = error_rates.replayed(*shots_and_features, error_rates.league, 30, 0.3, 20)
    assert 0.94 <= boards["truth"].between(boards["low"] - 1e-9, boards["high"]).mean() <= 0.98


@pytest.mark.parametrize(
    ("sample", "min_shots"), [(error_rates.one_match, 1), (error_rates.one_club, 20), (error_rates.one_player, 20)]
)
def test_small_datasets_give_no_confident_wrong_answer(shots_and_features, sample, min_shots):
    boards = error_rates.replayed(*shots_and_features, sample, 60, 0, min_shots)
    assert ((boards["low"] > 0) | (boards["high"] < 0)).mean() <= 0.07
    assert boards.loc[boards["verdict"] == "clear", "league"].nunique() <= 0.15 * 60
    assert boards["alone"].all() == (sample is error_rates.one_player)


def rows_of(actor, truth, chance, seed=0):
    outcome = (np.random.default_rng(seed).random(len(actor)) < truth).astype(int)
    return pd.DataFrame(
        {"actor": actor, "outcome": outcome, "chance": chance, "outside_chance": chance, "borrowed": False}
    )


def test_rgax_is_not_fooled_by_an_xg_that_misjudges_a_players_kind_of_shots():
    rng = np.random.default_rng(0)
    actor = rng.integers(20, size=20_000)
    distance = rng.uniform(5, np.where(actor == 0, 12, 30))
    rows = rows_of(actor, expit(0.5 - 0.18 * distance), 0.12)
    poacher = rank_actors(rows, pd.DataFrame({"distance": distance})).loc[0]
    assert poacher["raw"] > 120
    assert poacher["low"] < 0 < poacher["high"]


def test_a_dominant_shooters_goals_are_not_shrunk_by_their_share_of_the_shots():
    actor = np.random.default_rng(1).choice(11, 30_000, p=[0.4, *[0.06] * 10])
    star = rank_actors(rows_of(actor, np.where(actor == 0, 0.15, 0.1), 0.12), pd.DataFrame(index=range(30_000))).loc[0]
    assert star["a"] == pytest.approx(0.6, abs=0.01)
    assert star["residual"] == pytest.approx(0.05 * star["rows"], rel=0.15)


def test_a_lone_player_is_clear_only_if_both_outside_models_agree():
    rows, nothing = rows_of(np.zeros(1000), 0.15, 0.1), pd.DataFrame(index=range(1000))
    agreed, disputed = (rank_actors(rows.assign(second_chance=chance), nothing).iloc[0] for chance in (0.1, 0.15))
    assert (agreed["verdict"], disputed["verdict"]) == ("clear", "cannot be told from luck")
    assert disputed["residual"] == pytest.approx(rows["outcome"].sum() - 100)
    assert disputed["low"] < 0


@pytest.mark.parametrize("share", [0.5, 0.65])
def test_two_good_finishers_are_not_measured_against_each_other(share):
    actor = (np.arange(2000) < 2000 * share).astype(int)
    board = rank_actors(rows_of(actor, 0.16, 0.1), pd.DataFrame(index=range(2000)))
    assert board["alone"].all()
    assert (board["low"] > 0).all()
