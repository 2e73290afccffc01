"""Rates, roles and likeness, on players whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from fairshot.methods.players import likeness, rates, roles
from fairshot.methods.players.measures import NAMED

EVERYONE = pd.Series("Centre-back", range(300))


def league(true, seed=0, matches=20):
    """`true` has each player's rates per match. Counts vary twice as much as Poisson counts."""
    rng, player = np.random.default_rng(seed), pd.Series(np.repeat(true.index, matches))
    counts = pd.DataFrame(rng.negative_binomial(true.loc[player], 0.5), columns=true.columns).astype(float)
    return rates.rates(counts, counts * 0 + 1, player, EVERYONE)


def test_where_players_do_not_differ_few_seem_to_and_none_stands_far_from_the_middle():
    same, regular = league(pd.DataFrame({"rare": 0.3, "common": 9.0}, EVERYONE.index)), EVERYONE.notna()
    usual, (low, high) = same.usual(EVERYONE, regular), same.limits()
    assert list(same.spread.iloc[0]) == pytest.approx([2, 2], rel=0.12)
    assert (same.p_values(usual) < 0.05).mean().between(0.01, 0.07).all()
    assert ((low <= [0.3, 9]) & (high >= [0.3, 9])).mean().between(0.93, 0.995).all()
    believed = rates.shrunk(same.value, same.noise(usual), EVERYONE, regular)
    assert (believed.std() < 0.25 * same.value.std()).all()


def test_shrinking_brings_rates_nearer_the_truth():
    true = pd.DataFrame({"a": np.random.default_rng(1).gamma(12, 0.1, 300)})
    seen, regular = league(true, matches=8), EVERYONE.notna()
    believed = rates.shrunk(seen.value, seen.noise(seen.usual(EVERYONE, regular)), EVERYONE, regular)
    assert ((believed - true) ** 2).mean().item() < 0.45 * ((seen.value - true) ** 2).mean().item()


def test_the_power_of_possession_is_recovered():
    rng = np.random.default_rng(2)
    share, position = pd.Series(rng.uniform(0.25, 0.75, 8_000)), pd.Series(rng.choice(["a", "b"], 8_000))
    counts = pd.Series(rng.poisson(np.where(position == "a", 2, 6) * (2 * share) ** 0.4))
    fair = rates.with_the_ball_allowed_for(counts, share * 0 + 90, share, position)
    assert list(fair) == pytest.approx(list(90 * (2 * share) ** 0.4), rel=0.04)


def test_a_measure_that_does_not_repeat_has_no_weight_in_likeness():
    true = pd.DataFrame({"style": np.random.default_rng(3).gamma(4, 2, 300), "luck": 8.0})
    seen = league(true)
    scales = likeness.scales(seen, EVERYONE.notna())
    halves = league(true, seed=1).value.pipe(np.sqrt).corrwith(np.sqrt(seen.value))
    assert list(scales["repeats"]) == pytest.approx(list(halves), abs=0.15)
    others = pd.DataFrame({"style": [8.0, 12.0], "luck": [10.0, 8.0]})
    parts = likeness.gaps(pd.Series({"style": 8.0, "luck": 8.0}), others, scales)
    assert likeness.distance(parts).idxmin() == 0 and parts.loc[1, "style"] > 0


def test_roles_are_named_for_what_their_players_do():
    values = pd.DataFrame(np.random.default_rng(4).lognormal(0, 0.1, (300, len(NAMED))), columns=NAMED)
    values.loc[:99, ["clearances", "aerials", "long"]] *= 1.8
    found = roles.roles(values, ["clearances", "aerials"], EVERYONE, EVERYONE.notna())
    assert set(found[:100]) == {"Stopper"} and (found[100:] == "Ball-playing centre-back").mean() > 0.98
    assert roles.roles(values[:7], [], EVERYONE[:7], EVERYONE[:7].notna()).isna().all()
