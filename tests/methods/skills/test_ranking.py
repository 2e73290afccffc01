"""The skills' engine on attempts whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from fairshot.methods.skills import expectation, ranking

PLAYERS, MATCHES = 300, 20


def season(seed, skill_sd=0.0, form_sd=0.0, each=8):
    """Half of the players are in a position whose attempts are harder in ways that the files do not show."""
    rng, size = np.random.default_rng(seed), PLAYERS * MATCHES * each
    player, match = np.divmod(np.arange(size) // each, MATCHES)
    skill, form = rng.normal(0, skill_sd, PLAYERS), rng.normal(0, form_sd, (PLAYERS, MATCHES))
    x, forward = rng.normal(rng.normal(0, 0.6, PLAYERS)[player], 1), player % 2
    plain = 1.2 - 0.8 * x - 0.7 * forward
    table = pd.DataFrame(
        {"player": player, "match": match, "fold": match % 5, "opponent": match, "chance": expit(plain)}
    )
    table["success"] = rng.random(size) < expit(plain + skill[player] + form[player, match])
    return table, pd.DataFrame({"position": pd.Categorical(forward), "x": x}), skill


def ranked(table, features):
    return ranking.board(ranking.sums(table, features)[0], table["chance"], table["player"])


def fitted(table, features):
    return expectation.expected(features, table, lambda _: None)


@pytest.mark.parametrize(("each", "form_sd"), [(2, 0), (8, 0), (25, 0.35)])
def test_without_skill_few_are_flagged_even_when_a_matchs_attempts_go_together(each, form_sd):
    boards = pd.concat(ranked(*season(seed, form_sd=form_sd, each=each)[:2]) for seed in range(4))
    above, below = (boards["low"] > 0).mean(), (boards["high"] < 0).mean()
    assert 0.01 < above < 0.036 and 0.01 < below < 0.036


def test_skill_is_found_and_neither_position_nor_easy_attempts_pass_for_it():
    table, features, skill = season(0, skill_sd=0.4)
    expected = fitted(table, features)
    board = ranked(table.assign(chance=expected.chance), features)
    rate = board["residual"] / board["attempts"]
    true = (
        (expit(np.log(table["chance"] / (1 - table["chance"])) + skill[table["player"]]) - table["chance"])
        .groupby(table["player"])
        .sum()
    )
    true -= true.groupby(true.index % 2).transform("mean")
    assert np.corrcoef(rate, skill)[0, 1] > 0.85 and 0.92 < true.between(board["low"], board["high"]).mean() < 0.985
    assert abs(rate.corr(board["expected"])) < 0.15 < (board["successes"].corr(board["expected"]))
    assert expected.shap.abs().mean().idxmax() == "x"


def test_no_attempts_chance_depends_on_its_own_match():
    table, features, _ = season(1, each=2)
    own = table["match"] == 3
    before, after = (fitted(it, features).chance for it in (table, table.assign(success=table["success"] ^ own)))
    assert np.array_equal(before[own], after[own]) and not np.allclose(before[~own], after[~own])


def test_in_a_duel_a_strong_opponent_is_allowed_for():
    """Player 0 is average, and meets only the ten strongest."""
    rng, duels = np.random.default_rng(2), 9_000
    strength = np.r_[0, np.full(10, 1.2), rng.normal(-0.2, 0.3, 49)]
    one, other = rng.integers(1, 60, (2, duels))
    one[:400], other[:400] = 0, rng.integers(1, 11, 400)
    won, at, x = (
        rng.random(duels) < expit(strength[one] - strength[other]),
        np.arange(duels),
        rng.uniform(0, 105, duels),
    )
    table = pd.DataFrame(
        {
            "player": np.r_[one, other],
            "opponent": np.r_[other, one],
            "success": np.r_[won, ~won],
            "other": np.r_[at + duels, at],
        }
    ).assign(match=np.tile(at % 30, 2), fold=np.tile(at % 5, 2))
    features = pd.DataFrame({"x": np.r_[x, 105 - x]})
    expected = fitted(table, features)
    player = ranked(table.assign(chance=expected.chance), features).loc[0]
    assert player["successes"] / player["attempts"] < 0.3 and player["low"] < 0 < player["high"]
    assert expected.counted.sum() == duels
