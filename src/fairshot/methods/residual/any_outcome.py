"""The leaderboard of any table: a yes or no, a number, or a censored time."""

import numpy as np
import pandas as pd
from scipy import special

from fairshot.methods.residual import binary
from fairshot.methods.residual.engine import residual_sums
from fairshot.methods.residual.expectation import Context, Kind, Outcome, inflation, variances
from fairshot.methods.residual.intervals import ALPHA, ROUNDING_VARIANCE, Alternative, Floats
from fairshot.methods.residual.resampling import own_spread, resampled_intervals
from fairshot.methods.residual.verdicts import benjamini_hochberg, verdicts

LEAST_NUMERIC_ROWS = 5
LEAST_EVENTS = 4  # that an actor's rows would hold at the table's rate
FEW_ROWS, FEW_EVENTS, NO_COMPARISON = "too few rows", "too few events to expect", "nobody to compare with"


def rank_any(outcome: Outcome, means: Floats, actor: pd.Series, context: Context, min_rows: int) -> pd.DataFrame:
    """Everyone with `min_rows` rows, highest first, on an index of actors. `means` are the held-out expectations.

    `raw` is observed less expected, and `residual` is R / a. Where no interval would hold its error rate there is
    none, nor a verdict, and `no_verdict_because` says why.
    """
    actor, residual = actor.reset_index(drop=True), outcome.observed - means
    variance = variances(outcome, means, context)
    rows = pd.DataFrame({"observed": outcome.observed, "expected": means}).groupby(actor)
    board = rows.sum().assign(rows=rows.size(), raw=lambda sums: sums["observed"] - sums["expected"])
    board = board.join(residual_sums(actor, residual, variance, context.basis))
    board = board[board["rows"] >= min_rows]

    alone = board["a"] < binary.LEAST_COMPARABLE
    board["residual"] = board["R"] / board["a"].mask(alone)
    few_rows = (outcome.kind == Kind.NUMERIC) & (board["rows"] < LEAST_NUMERIC_ROWS)
    few_events = (outcome.kind == Kind.TIME) & (board["rows"] * outcome.observed.mean() < LEAST_EVENTS)
    why = np.select([alone, few_rows, few_events], [NO_COMPARISON, FEW_ROWS, FEW_EVENTS], "")
    tested = board[why == ""]
    spread = inflation(residual, variance, context)
    excess, sd = tested["residual"], np.sqrt(spread * tested["W"]) / tested["a"]
    blur = sd**2 - tested["V"]

    if outcome.kind == Kind.BINARY:
        limits = binary.limits(pd.Series(means), actor, excess, blur.clip(lower=ROUNDING_VARIANCE), Alternative.EITHER)
        board["residual"] = board["residual"].clip(-board["expected"], board["rows"] - board["expected"])
    elif outcome.kind == Kind.NUMERIC:
        sds, places = np.sqrt(variance), rows.indices
        blur += tested["V"] * (own_spread(pd.Series(residual / sds), actor)[tested.index] - 1)
        own = [sds[places[name]] for name in tested.index]
        limits = resampled_intervals(own, residual / sds, excess.to_numpy(), blur.to_numpy())
    else:
        # The variance rests on the actor's own few events, so the tails are Student's: two degrees of freedom each.
        df = 2 * tested["rows"] * outcome.observed.mean()
        margin = special.stdtrit(df, 1 - ALPHA / 2) * sd
        p = 2 * special.stdtr(df, -excess.abs() / sd)
        limits = pd.DataFrame({"low": excess - margin, "high": excess + margin, "p": p})
        board["residual"] = board["residual"].clip(upper=board["observed"])
    board = board.join(limits.set_axis(tested.index))
    board["q"] = benjamini_hochberg(board["p"])
    board["verdict"] = verdicts(board["p"], board["q"])
    board["no_verdict_because"] = pd.Series(why, board.index, "str").mask(why == "")
    return board.drop(columns=["W", "V"]).sort_values(["residual", "raw"], ascending=False, kind="stable")
