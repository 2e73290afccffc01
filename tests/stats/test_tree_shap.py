import lightgbm
import numpy as np
import pytest
import shap

from fairshot.stats.fitting import tree_shap
from fairshot.stats.fitting.boosted import REPEATABLE


@pytest.mark.parametrize("leaves", [12, 40, 60])
def test_grouped_rows_get_the_values_that_shap_gives_each(leaves):
    rng = np.random.default_rng(0)
    matrix = np.column_stack([rng.normal(size=(4_000, 3)), rng.integers(-1, 2, (4_000, 2))])
    outcome = rng.random(4_000) < 1 / (1 + np.exp(matrix[:, 0] * matrix[:, 3] - matrix[:, 1] + matrix[:, 4]))
    matrix[rng.random(4_000) < 0.2, 1] = np.nan
    settings = {"objective": "binary", "num_leaves": leaves, **REPEATABLE}
    booster = lightgbm.train(settings, lightgbm.Dataset(matrix, outcome), 8)
    matrix[:200, 0] = np.nan  # where the trees have never seen a gap
    matrix[200:400, 3] = 1e-36  # which LightGBM takes for zero

    base, shares = tree_shap.tree_shap(booster, matrix)
    wanted = shap.TreeExplainer(booster, feature_perturbation="tree_path_dependent")(matrix)
    np.testing.assert_allclose(shares, wanted.values, atol=1e-12)
    np.testing.assert_allclose(base + shares.sum(axis=1), booster.predict(matrix, raw_score=True), atol=1e-12)
