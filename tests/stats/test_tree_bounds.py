import itertools

import lightgbm
import numpy as np
import pandas as pd
import pytest

from fairshot.stats.fitting import tree_bounds

pytestmark = pytest.mark.skipif(not tree_bounds.available(), reason="Veritas has no build for this machine")
EVERY_INPUT = pd.DataFrame(itertools.product(range(8), repeat=3), columns=list("abc"), dtype=float)


def trained(**settings):
    rng = np.random.default_rng(0)
    rows = EVERY_INPUT.sample(2_000, replace=True, random_state=0)
    rows["c"] = rows["c"].mask(rng.random(2_000) < 0.2)
    outcome = rows["a"] * np.sin(rows["b"]) + rows["c"].fillna(9) + rng.normal(0, 2, 2_000)
    return lightgbm.train(
        {"verbose": -1, "num_leaves": 8, "num_threads": 1} | settings, lightgbm.Dataset(rows, outcome), 25
    )


@pytest.mark.parametrize("c", [3.0, np.nan])
def test_extremes_are_those_of_trying_every_input(c):
    booster = trained()
    outputs = booster.predict(EVERY_INPUT.query("2 <= a <= 5").assign(c=c))
    bounds = tree_bounds.Ensemble(booster.model_to_string(), {"c": c}).extremes({"a": (2, 5)})
    assert bounds == pytest.approx((outputs.min(), outputs.max()))


def test_steps_are_those_of_trying_every_input_and_prove_a_constraint():
    for booster in (trained(), trained(monotone_constraints=[1, 0, 0])):
        steps = np.diff(booster.predict(EVERY_INPUT).reshape(8, -1), axis=0)
        fall, rise = tree_bounds.Ensemble(booster.model_to_string()).steps("a")
        assert (fall, rise) == pytest.approx((max(-steps.min(), 0), steps.max()), abs=1e-9)
    assert fall <= 1e-12
