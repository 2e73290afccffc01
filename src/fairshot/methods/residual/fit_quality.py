"""Whether held-out expectations come true, for each kind of outcome."""

import numpy as np
import pandas as pd
from scipy import special

from fairshot.methods.residual.expectation import Kind, Outcome
from fairshot.methods.residual.intervals import Floats
from fairshot.stats import scores as of_chances
from fairshot.stats.fitting.cox import fit_cox
from fairshot.stats.rates import poisson_limits

_ROWS_PER_BIN = 50


def calibration(outcome: Outcome, means: Floats) -> pd.DataFrame:
    """Bins of equal `count`, with the `predicted` and `observed` mean and the latter's 95% limits.

    Times are binned by risk. The cumulative hazard itself would sort them by how long they lasted.
    """
    bins = int(np.clip(len(means) // _ROWS_PER_BIN, 2, of_chances.BINS))
    if outcome.kind == Kind.BINARY:
        return of_chances.calibration(outcome.observed, means, bins)[["count", "predicted", "observed", "low", "high"]]
    order = means if outcome.time is None else _log_risk(outcome.time, outcome.observed, means)
    edges = np.quantile(order, np.linspace(0, 1, bins + 1)[1:-1])
    rows = pd.DataFrame({"predicted": means, "observed": outcome.observed}).groupby(np.searchsorted(edges, order))
    table = rows.mean().assign(count=rows.size())
    if outcome.kind == Kind.TIME:
        low, high = (limit / table["count"] for limit in poisson_limits(rows["observed"].sum(), 1))
    else:
        margin = special.stdtrit(table["count"] - 1, 0.975) * rows["observed"].sem()
        low, high = table["observed"] - margin, table["observed"] + margin
    return table.assign(low=low, high=high).sort_values("predicted", ignore_index=True)


def scores(outcome: Outcome, means: Floats) -> dict[str, float]:
    """`observed` and `expected` in all; but for a time, the share of variance `explained`; for a yes or no, `auc`."""
    y = outcome.observed
    measures = {"observed": float(y.sum()), "expected": float(means.sum())}
    if outcome.kind != Kind.TIME:
        measures["explained"] = float(1 - np.mean((y - means) ** 2) / y.var())
    if outcome.kind == Kind.BINARY and (auc := of_chances.auc(y, means)) is not None:
        measures["auc"] = auc
    return measures


def _log_risk(time: Floats, event: Floats, hazard: Floats) -> Floats:
    nothing = np.empty((len(time), 0))
    return np.asarray(np.log(hazard) - fit_cox(nothing, time, event, 0).log_cumulative_hazard(nothing, time))
