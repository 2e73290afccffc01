"""The residual sums of Bajons and Kook for every actor at once, from one shared linear smoother."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

RIDGE = 1.0


def residual_sums(
    actor: pd.Series, residual: NDArray[np.float64], variance: NDArray[np.float64], basis: NDArray[np.float64]
) -> pd.DataFrame:
    """One row per actor. With r the residual, v its variance, x = 1 on the actor's rows and f = B beta:

    R = sum(r (x - f)), the paper's statistic;
    W = sum(v (x - f)^2), its variance;
    V = sum(v x), the variance of the raw sum;
    a = sum(v x (1 - f)) / V, the share of the actor's effect that R picks up.

    beta = (B'B + ridge I)^-1 B'X, with B's first column, the intercept, unpenalised. A row without an actor
    serves as a comparison only. No matrix of rows by actors is ever formed densely.
    """
    codes, actors = pd.factorize(actor, sort=True)
    rows = np.flatnonzero(codes >= 0)
    indicator = sparse.csr_array((np.ones(len(rows)), (codes[rows], rows)), shape=(len(actors), len(codes)))
    beta = _ridge(basis, (indicator @ basis).T)

    weighted = basis * variance[:, None]
    own_variance = indicator @ variance
    overlap = np.einsum("ad,da->a", indicator @ weighted, beta)
    spread = np.einsum("da,da->a", beta, basis.T @ weighted @ beta)
    return pd.DataFrame(
        {
            "R": indicator @ residual - beta.T @ (basis.T @ residual),
            "W": own_variance - 2 * overlap + spread,
            "V": own_variance,
            "a": 1 - overlap / own_variance,
        },
        index=actors,
    )


def left_by_basis(residual: NDArray[np.float64], basis: NDArray[np.float64]) -> NDArray[np.float64]:
    """The residuals less their own smooth. Summed over an actor's rows, they are R."""
    return np.asarray(residual - basis @ _ridge(basis, basis.T @ residual))


def _ridge(basis: NDArray[np.float64], products: NDArray[np.float64]) -> NDArray[np.float64]:
    penalty = np.diag([0.0] + [RIDGE] * (basis.shape[1] - 1))
    return np.asarray(np.linalg.solve(basis.T @ basis + penalty, products), dtype=float)
