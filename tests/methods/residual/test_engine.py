import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from fairshot.methods.residual.basis import basis
from fairshot.methods.residual.engine import RIDGE, residual_sums
from fairshot.methods.xg import features


def test_shared_fit_matches_one_regression_per_player():
    rng = np.random.default_rng(0)
    columns = basis(pd.DataFrame(rng.normal(size=(600, 3))))
    actor = pd.Series(rng.choice(["a", "b", "c", None], 600, p=[0.5, 0.3, 0.1, 0.1]), dtype="str")
    residual, variance = rng.normal(size=600), rng.uniform(0.01, 0.25, 600)
    sums = residual_sums(actor, residual, variance, columns)
    assert list(sums.index) == ["a", "b", "c"]
    for name in sums.index:
        x = (actor == name).to_numpy(dtype=float)
        f = Ridge(alpha=RIDGE).fit(columns[:, 1:], x).predict(columns[:, 1:])
        slow = [residual @ (x - f), variance @ (x - f) ** 2, variance @ x, variance @ (x * (1 - f)) / (variance @ x)]
        assert sums.loc[name].tolist() == pytest.approx(slow)


@pytest.mark.parametrize(
    ("rows", "least", "most"), [(5, 1, 1), (25, 2, 2), (300, 30, 30), (1399, 40, 40), (4000, 50, 90)]
)
def test_the_basis_shrinks_with_the_sample(league, rows, least, most):
    shots = features.modelled(league["shots"])[:rows]
    columns = basis(features.shot_features(shots, league["freeze_frames"]))
    assert least <= columns.shape[1] <= most
    assert np.isfinite(columns).all()
