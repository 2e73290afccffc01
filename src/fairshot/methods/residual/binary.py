"""The leaderboard of a yes-or-no outcome, such as rGAX for goals."""

import numpy as np
import pandas as pd
from scipy.special import logit

from fairshot.methods.residual.basis import basis
from fairshot.methods.residual.engine import left_by_basis, residual_sums
from fairshot.methods.residual.intervals import ROUNDING_VARIANCE, Alternative, goal_intervals
from fairshot.methods.residual.verdicts import benjamini_hochberg, verdicts

USUAL_MINIMUM = 20
# Below this, an actor makes up so much of the rows like their own that there is nobody to compare them with.
LEAST_COMPARABLE = 0.4
# With the rows of fewer actors than this, counted by their shares, "above average" would mean "above the other one".
_LEAST_ACTORS = 4
_NEVER_CERTAIN = 1e-4


def rank_actors(
    rows: pd.DataFrame,
    features: pd.DataFrame,
    min_rows: int = USUAL_MINIMUM,
    alternative: Alternative = Alternative.EITHER,
) -> pd.DataFrame:
    """Everyone with `min_rows` rows, best first, on an index of actors.

    `rows` has `actor`, `outcome`, `chance` (out-of-fold, and blind to who acted), `borrowed` (whether that chance
    comes from a model of other data) and `outside_chance` (one that always does). It may have
    `second_chance`, from a second outside model.

    `residual` is R / a, on the scale of the outcome, with `low`, `high`, `p`, `q` and `verdict`. An actor who is
    `alone` has nobody to be compared with, and gets the raw sum against the outside chance instead.
    """
    board, chance = effects(rows, features)
    board = board[board["rows"] >= min_rows]
    board = board.join(limits(chance, rows["actor"], board["excess"], board["blur"], alternative))
    if "second_chance" in rows and board["alone"].any():
        second = bounded(rows["second_chance"].fillna(rows["outside_chance"]))
        board.update(_on_both_models(board[board["alone"]], second, rows["actor"], alternative))
    board["residual"] = board["excess"].clip(-board["expected"], board["rows"] - board["expected"])
    board["q"] = benjamini_hochberg(board["p"])
    board["verdict"] = verdicts(board["p"], board["q"])
    return board.drop(columns=["W", "V", "excess", "blur"]).sort_values("residual", ascending=False, kind="stable")


def rank_stoppers(
    rows: pd.DataFrame,
    features: pd.DataFrame,
    min_rows: int = USUAL_MINIMUM,
    alternative: Alternative = Alternative.EITHER,
) -> pd.DataFrame:
    """As `rank_actors`, for those whose job is to prevent the outcome: the sign is turned, so that more is better.

    `observed` and `expected` still count the outcome itself.
    """
    turned = 1 - rows.filter(["outcome", "chance", "outside_chance", "second_chance"])
    board = rank_actors(rows.assign(**turned), features, min_rows, alternative)
    return board.assign(observed=board["rows"] - board["observed"], expected=board["rows"] - board["expected"])


def effects(rows: pd.DataFrame, features: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """By actor, `excess` = R / a and `blur`, the variance that f adds to it; and the chance of each row."""
    chance, outside, _, sums, alone = _fit(rows, features)
    used = rows.assign(chance=chance.mask(rows["actor"].isin(sums.index[alone]), outside))
    board = used.groupby("actor").agg(rows=("outcome", "size"), observed=("outcome", "sum"), expected=("chance", "sum"))
    board = board.join(sums).assign(alone=alone, raw=board["observed"] - board["expected"])
    board["R"] = board["R"].mask(board["alone"], board["raw"])
    share = board["a"].mask(board["alone"], 1.0)
    blur = (board["W"] / share**2 - board["V"]).mask(board["alone"], 0).clip(lower=ROUNDING_VARIANCE)
    return board.assign(excess=board["R"] / share, blur=blur), used["chance"]


def bounded(chance: pd.Series) -> pd.Series:
    return chance.clip(_NEVER_CERTAIN, 1 - _NEVER_CERTAIN)


def by_row(rows: pd.DataFrame, features: pd.DataFrame) -> pd.Series:
    """Each row's part of its actor's `residual`. The smoother is symmetric, so R is a sum over the actor's own rows."""
    chance, outside, columns, sums, alone = _fit(rows, features)
    corrected = (
        left_by_basis((rows["outcome"] - chance).to_numpy(), columns)
        / sums["a"].mask(alone).reindex(rows["actor"]).to_numpy()
    )
    return pd.Series(corrected, rows.index).mask(rows["actor"].isin(sums.index[alone]), rows["outcome"] - outside)


def _fit(
    rows: pd.DataFrame, features: pd.DataFrame
) -> tuple[pd.Series, pd.Series, np.ndarray, pd.DataFrame, pd.Series]:
    chance, outside = bounded(rows["chance"]), bounded(rows["outside_chance"])
    # A chance fitted on these rows stays out of the basis, where it would double the noise from the choice of folds.
    context = features.copy(deep=False)
    context.insert(0, "borrowed_log_odds", logit(chance).where(rows["borrowed"]))
    columns = basis(context)
    sums = residual_sums(
        rows["actor"], (rows["outcome"] - chance).to_numpy(), (chance * (1 - chance)).to_numpy(), columns
    )
    shares = rows["actor"].value_counts() / len(rows)
    return chance, outside, columns, sums, (sums["a"] < LEAST_COMPARABLE) | ((shares**2).sum() > 1 / _LEAST_ACTORS)


def limits(
    chance: pd.Series, actor: pd.Series, excess: pd.Series, blur: pd.Series, alternative: Alternative
) -> pd.DataFrame:
    """`low`, `high` and `p` for the actors of `excess`."""
    chances, places = chance.to_numpy(), chance.groupby(actor).indices
    own = [chances[places[name]] for name in excess.index]
    return goal_intervals(own, excess.to_numpy(), np.sqrt(blur.to_numpy()), alternative).set_axis(excess.index)


def _on_both_models(alone: pd.DataFrame, second: pd.Series, actor: pd.Series, alternative: Alternative) -> pd.DataFrame:
    """Nothing corrects an outside model's errors, and over a career two models can differ by two standard errors.

    So the interval spans both models' intervals, and a finding needs both (an intersection-union test).
    """
    excess = alone["observed"] - second.groupby(actor).sum()[alone.index]
    other = limits(second, actor, excess, pd.Series(ROUNDING_VARIANCE, alone.index), alternative)
    opposed = (excess * alone["raw"] < 0) & (alternative == Alternative.EITHER)
    return pd.DataFrame(
        {
            "low": np.minimum(alone["low"], other["low"]),
            "high": np.maximum(alone["high"], other["high"]),
            "p": np.maximum(alone["p"], other["p"]).mask(opposed, 1.0),
        }
    )
