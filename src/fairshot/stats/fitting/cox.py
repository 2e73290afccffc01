"""Cox's proportional hazards model with a ridge, and Breslow's baseline."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Cox:
    coefficients: Floats
    times: Floats  # of events, ascending
    baseline: Floats  # the cumulative hazard at each of them

    def log_cumulative_hazard(self, design: Floats, time: Floats) -> Floats:
        """A time before the first event gets half of the first step, since no hazard is known to be zero."""
        steps = np.r_[self.baseline[0] / 2, self.baseline]
        return np.asarray(np.log(steps[np.searchsorted(self.times, time, side="right")]) + design @ self.coefficients)


def fit_cox(design: Floats, time: Floats, event: Floats, ridge: float) -> Cox:
    """Maximises the partial log-likelihood, with Breslow's rule for ties, less ridge |beta|^2 / 2."""
    times, step = np.unique(time, return_inverse=True)
    events = np.bincount(step, event)

    def at_risk(beta: Floats) -> tuple[Floats, Floats]:
        risk = np.exp(np.clip(design @ beta, -50, 50))
        return risk, np.bincount(step, risk)[::-1].cumsum()[::-1]

    def loss(beta: Floats) -> tuple[float, Floats]:
        risk, total = at_risk(beta)
        martingale = event - risk * (events / total).cumsum()[step]
        value = events @ np.log(total) - event @ np.log(risk) + ridge * beta @ beta / 2
        return float(value), ridge * beta - design.T @ martingale

    beta = np.zeros(design.shape[1])
    if len(beta):
        beta = optimize.minimize(loss, beta, jac=True, method="L-BFGS-B").x
    return Cox(beta, times[events > 0], (events / at_risk(beta)[1]).cumsum()[events > 0])
