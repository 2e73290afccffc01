"""Columns that must stay out of the context: those that give the outcome or the actor away, and mere labels.

Others are in doubt, and stay out until the analyst says that they were known before the outcome.
"""

import re

import numpy as np
import pandas as pd

from fairshot.methods.residual.expectation import Kind, Outcome

OUTCOME, ACTOR = "gives the outcome away", "gives the actor away"
LABEL, TOO_MANY, CONSTANT = "is an id or a row number", "has too many different values", "never varies"
# Possible leaks, which only the analyst can settle.
NAMED_AS_LATER = "has the name of something recorded afterwards"
FORETELLS = "foretells much of the outcome on its own"
POSSIBLE_LEAKS = (NAMED_AS_LATER, FORETELLS)
_AFTERWARDS = re.compile(
    r"\b(epa|wpa|cpoe|yac|gained|result|outcome|success\w*|after (the )?(catch|contact)|post (shot|play)|duration"
    r"|xgot|psxg|on (target|goal)|off target|goal ?(mouth|crossed|zone)|end ?(location|loc|point|[xyz])|[xyz] end|[xy]2"
    r"|blocked|saved|missed|miss|deflected|deflection|own goal|days (out|lost)|total|totals"
    r"|(h|a|home|away|final|ft|full time|season) ?(team )?(goals|score|points))\b"
    r"|\b(after|added|left|remaining) (distance|dist)\b|\b(distance|dist) (left|remaining)\b"
    r"|\b(after|(?<!min )added)$|^out$|^ft[ha]g$"
)
_PILES_UP = re.compile(r"\b(minutes|mins|matches|games|apps|appearances|starts|goals|assists|cards|yellows?|reds?)\b")
_EARLIER = re.compile(r"\b(before|pre|prev|previous|prior|last)\b")
# What sets an attempt, and so may well foretell it: where it is made from, of what kind it is, and its stated chance.
_SETTING = re.compile(
    r"\b(dist\w*|range|length|feet|ft|metres|meters|angle|difficulty|situation|pattern|shot type)\b"
    r"|xg\b|\bexpected\b|^[xy]$"
)
_ID = re.compile(r"(^|[\W_])(id|ids|uuid|guid|url|index|idx)$|^id[\W_]|^unnamed|^(row|no|nr)\W*$|^#$", re.IGNORECASE)
_CAMEL_ID = re.compile(r"[a-z](Id|ID)$")
_MOST_LEVELS, _FEW_LEVELS = 120, 10
_MANY_TRAITS = 8
_ROWS_PER_BIN, _MOST_BINS = 10, 100
# Shares of the outcome's variance. Distance explains over half of whether a putt drops, and is no leak. A column
# that follows the outcome hides about as large a share of each actor's skill as it explains.
_GIVES_AWAY, _COPIES, _MUCH = 0.75, 0.97, 0.15
_BARELY_VARIES = 0.9  # of a column's variance lies between actors
_NEVER_BY_CHANCE = 40  # outcomes that a value's rows should have had, and did not


def objections(features: pd.DataFrame, outcome: Outcome, actor: pd.Series) -> dict[str, str]:
    """Column -> why it does not belong in the context or, if that is one of the `POSSIBLE_LEAKS`, why it may not."""
    why = {
        str(name): _objection(column, outcome, actor) or _doubt(column, outcome) for name, column in features.items()
    }
    return {name: reason for name, reason in why.items() if reason}


def _objection(column: pd.Series, outcome: Outcome, actor: pd.Series) -> str | None:
    levels, numeric = column.nunique(), pd.api.types.is_numeric_dtype(column)
    if column.nunique(dropna=False) < 2:
        return CONSTANT
    if _gives_outcome(column, outcome):
        words = _words(column)  # every putt from the nearest band of distance may drop
        return FORETELLS if _SETTING.search(words) and not _AFTERWARDS.search(words) else OUTCOME
    # For injuries the context is the person: age and height belong in it, though they tell players apart.
    if not (numeric and outcome.kind == Kind.TIME) and _gives_actor(column, actor):
        return ACTOR
    # play_type_id, with a handful of values, is a category and no label.
    named_as_id = bool(_ID.search(str(column.name)) or _CAMEL_ID.search(str(column.name)))
    whole = numeric and (column.dropna() % 1 == 0).all()
    if (named_as_id and levels > _FEW_LEVELS and (whole or not numeric)) or (whole and _counts_rows(column)):
        return LABEL
    return TOO_MANY if not numeric and levels > min(_MOST_LEVELS, max(len(column) / 5, _FEW_LEVELS)) else None


def _doubt(column: pd.Series, outcome: Outcome) -> str | None:
    """The numbers cannot tell a cause of the outcome from its effect, so a strong column needs a name that does."""
    words = _words(column)
    piles_up = outcome.kind == Kind.TIME and _PILES_UP.search(words)  # the event cuts a season's count short
    if (piles_up or _AFTERWARDS.search(words)) and not _EARLIER.search(words):
        return NAMED_AS_LATER
    if _SETTING.search(words):
        return None
    measures = [outcome.observed] if outcome.time is None else [outcome.observed, outcome.time]
    # Many bins catch a narrow band of values, and few are steadier in a short table.
    shares = (
        _explained(pd.Series(y, column.index).rank(), _binned(column, bins))
        for y in measures
        for bins in (_FEW_LEVELS, _MOST_BINS)
    )
    return FORETELLS if max(shares) >= _MUCH else None


def _words(column: pd.Series) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z]{2})(?=[A-Z])", " ", str(column.name)).lower().strip()


def _counts_rows(column: pd.Series) -> bool:
    return bool(column.is_unique and column.max() - column.min() < 1.2 * len(column))


def _gives_outcome(column: pd.Series, outcome: Outcome) -> bool:
    y = pd.Series(outcome.observed, column.index)
    if outcome.kind == Kind.NUMERIC:
        return _copies(column, y)
    if _explained(y, _binned(column)) >= _GIVES_AWAY or _settles(column, y):
        return True
    if outcome.time is None:
        return False
    # No risk foretells a waiting time this well, but whatever piles up during the wait does, such as minutes played.
    time = pd.Series(outcome.time, column.index)
    return _explained(time.rank(), _binned(column)) >= _GIVES_AWAY or _copies(column, time)


def _copies(column: pd.Series, y: pd.Series) -> bool:
    """The column restates a number: in other units, or coarsely, as "scored" does the points."""
    if _explained(y.rank(), _binned(column)) >= _COPIES:
        return True
    codes = pd.Series(pd.factorize(column, use_na_sentinel=False)[0], column.index)
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > _FEW_LEVELS:
        known = column.notna()
        if (
            known.sum() > _ROWS_PER_BIN
            and y[known].nunique() > 1
            and column[known].corr(y[known], "spearman") ** 2 > _COPIES
        ):
            return True
        codes = _special(column)
    bins = _binned(y)
    common = codes.value_counts().loc[lambda counts: counts >= _ROWS_PER_BIN].index[:_FEW_LEVELS]
    return any(_explained((codes == code).astype(float), bins) >= 0.9 for code in common)


def _settles(column: pd.Series, y: pd.Series) -> bool:
    """Some value always goes with one outcome, as "intercepted" does with an incomplete pass."""
    many = pd.api.types.is_numeric_dtype(column) and column.nunique() > _FEW_LEVELS
    by_value = y.groupby(_special(column) if many else column, dropna=False).agg(["mean", "size"])
    missed = by_value["size"] * (by_value["mean"] - y.mean()).abs()
    return bool((by_value["mean"].isin([0, 1]) & (missed >= _NEVER_BY_CHANCE)).any())


def _special(column: pd.Series) -> pd.Series:
    """Missing, a common zero, or any other number. Only the first two can stand for "it did not happen"."""
    zero = (column == 0) & ((column == 0).mean() > 0.2)
    return pd.Series(np.select([column.isna(), zero], [0, 1], 2), column.index)


def _gives_actor(column: pd.Series, actor: pd.Series) -> bool:
    """The value tells who acted, or belongs to the actor and sets few others beside them, as their team does."""
    known = actor.notna()
    measured = pd.api.types.is_numeric_dtype(column) and column.nunique() > _FEW_LEVELS
    if measured and _explained(column[known].dropna().rank(), actor[known & column.notna()]) >= _BARELY_VARIES:
        return True  # such as their career average, which drifts a little from row to row
    value, who = (pd.Series(pd.factorize(values[known], use_na_sentinel=False)[0]) for values in (column, actor))
    same_actor, same_value = _agreement(who, value), _agreement(value, who)
    return same_actor >= 0.4 or (same_value >= 0.6 and (value.nunique() >= _MANY_TRAITS or same_actor >= 0.2))


def _agreement(target: pd.Series, given: pd.Series) -> float:
    """How often two rows that are alike in `given` are alike in `target` too, from 0 by chance to 1 always."""
    others, alike = given.groupby(given).transform("size") - 1, given.groupby([given, target]).transform("size") - 1
    chance = (target.value_counts(normalize=True) ** 2).sum()
    if (others > 0).mean() < 0.5 or chance == 1:
        return 0.0
    return float(((alike / others)[others > 0].mean() - chance) / (1 - chance))


def _binned(column: pd.Series, most: int = _MOST_BINS) -> pd.Series:
    """Equal values share a bin, and so do the missing ones. A value that fills a bin has one to itself."""
    bins = int(np.clip(len(column) // _ROWS_PER_BIN, 2, most))
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > bins:
        common = column.map(column.value_counts()) >= len(column) / bins
        column = np.ceil(column.rank(pct=True) * bins) + 0.5 * common
    return pd.Series(pd.factorize(column, use_na_sentinel=False)[0], column.index)


def _explained(y: pd.Series, bins: pd.Series) -> float:
    """The share of y's variance that the mean of the other rows in its bin explains."""
    if not y.var():
        return 0.0
    size, total = (y.groupby(bins).transform(how) for how in ("size", "sum"))
    guess = ((total - y) / (size - 1).where(size > 1)).fillna(y.mean())
    return float(1 - ((y - guess) ** 2).mean() / y.var(ddof=0))
