"""Does a feature, or a group of them, add anything given the rest? The generalised covariance measure."""

from collections.abc import Mapping, Sequence

import joblib
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from fairshot.methods.residual.engine import left_by_basis
from fairshot.methods.residual.expectation import (
    Context,
    Kind,
    Outcome,
    Progress,
    expected,
    inflation,
    left_by_trees,
    tamed,
)
from fairshot.methods.residual.intervals import ALPHA, Floats
from fairshot.stats.comparison import holm

ADDS, NO_EVIDENCE = "adds something", "no evidence that it adds"
TOO_FEW, DETERMINED = "too few rows or events", "the other columns all but determine it"
MOST_ROWS = 50_000
_LEAST_ROWS, _LEAST_EVENTS = 150, 40
_LEAST_EFFECTIVE = 8
_LEAST_LEFT = 0.03  # of a column's variance, once the rest have explained what they can
_MOST_LEVELS = 12
_MOST_THREADS, _ROWS_PER_THREAD = 4, 5_000  # each holds its own copy of the table


def feature_tests(
    outcome: Outcome,
    features: pd.DataFrame,
    fold: pd.Series,
    actor: pd.Series,
    groups: Mapping[str, Sequence[str]] | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each feature and each group: `name`, `group`, `z`, `df`, `p`, `adjusted`, `verdict`.

    With r the residual of the outcome given the rest, and u that of the tested columns, T = sum(r u). One column
    gives the directional z = T / sd(T). Several, as of a group or of a category's levels, give the omnibus
    T' Var(T)^-1 T, a chi-square. `adjusted` is Holm's, over all the rows. A longer table than `MOST_ROWS` is sampled.

    Var(T) allows for actors who differ: a hundred rows of one player are not a hundred pieces of evidence about age.
    """

    kept = np.sort(np.random.default_rng(0).permutation(len(features))[:MOST_ROWS])
    outcome, features, fold = outcome.of(kept), features.iloc[kept], fold.iloc[kept]
    who = pd.factorize(actor.iloc[kept])[0]
    features = features.loc[:, features.nunique() > 1]
    tests = [(name, False, [name]) for name in features]
    tests += [(name, True, features.columns.intersection(own)) for name, own in (groups or {}).items()]
    tests = [(name, group, columns) for name, group, columns in tests if len(columns) > group]  # one is no group

    def run(name: str, group: bool, columns: Sequence[str]) -> dict[str, object]:
        context = Context.of(features.drop(columns=columns), fold)
        return {"name": name, "group": group} | _test(outcome, features[columns], context, who)

    test_rows = []
    workers = min(joblib.cpu_count(), _MOST_THREADS, 1 + len(features) // _ROWS_PER_THREAD)
    threads = joblib.Parallel(workers, prefer="threads", return_as="generator")
    for row in threads(joblib.delayed(run)(*test) for test in tests):
        test_rows.append(row)
        if progress:
            progress(len(test_rows) / len(tests))
    table = pd.DataFrame(test_rows, columns=["name", "group", "z", "df", "p", "of_level", "no_verdict_because"])
    table = table.astype({"group": bool, "z": float, "p": float, "of_level": "str", "no_verdict_because": "str"})
    p = table["p"].dropna()
    table["adjusted"] = holm(p)
    words = pd.Series(np.where(table["adjusted"] < ALPHA, ADDS, NO_EVIDENCE), dtype="str")
    return table.assign(verdict=words.where(table["p"].notna())).sort_values(["group", "p"], kind="stable")


def _test(outcome: Outcome, tested: pd.DataFrame, context: Context, actor: NDArray[np.int64]) -> dict[str, object]:
    y = outcome.observed
    events = {Kind.BINARY: min(y.sum(), len(y) - y.sum()), Kind.TIME: y.sum(), Kind.NUMERIC: len(y)}[outcome.kind]
    if len(y) < _LEAST_ROWS or events < _LEAST_EVENTS:
        return {"no_verdict_because": TOO_FEW}
    columns = [column for _, feature in tested.items() for column in _as_numbers(feature)]
    every = [(column.name, _left_by_rest(column.to_numpy(), context), column) for column in columns]
    left = [(level, u) for level, u, column in every if u @ u >= _LEAST_LEFT * column.var() * column.count()]
    if not left:
        return {"no_verdict_because": DETERMINED if columns else TOO_FEW}

    means = expected(outcome, context)
    r = y - means
    # Rare outcomes make sum(r^2 u^2) far too small whenever none happened, so the model's variance serves for them.
    v = {Kind.BINARY: means * (1 - means), Kind.TIME: (y + means) / 2, Kind.NUMERIC: r**2}[outcome.kind]
    v = v * inflation(r, v, context)
    left = [(level, u) for level, u in left if _effective_rows(outcome.kind, u, r, means) >= _LEAST_EFFECTIVE]
    if not left:
        return {"no_verdict_because": TOO_FEW}

    u = np.column_stack([column for _, column in left])
    slope = np.ones(len(y)) if outcome.kind == Kind.NUMERIC else v
    covariance = u.T @ (u * v[:, None]) + _between_actors(u, r, v, slope, actor)
    sd = np.sqrt(np.diag(covariance))
    scores, (sizes, axes) = u.T @ r / sd, np.linalg.eigh(covariance / np.outer(sd, sd))
    distinct = sizes > _LEAST_LEFT
    statistic = float(((axes.T @ scores)[distinct] ** 2 / sizes[distinct]).sum())
    test: dict[str, object] = {"df": int(distinct.sum()), "p": special.chdtrc(distinct.sum(), statistic)}
    if len(columns) == 1 and tested.shape[1] == 1:
        test |= {"z": scores[0], "of_level": left[0][0]}
    return test


def _between_actors(u: Floats, r: Floats, v: Floats, slope: Floats, actor: NDArray[np.int64]) -> Floats:
    """What skill adds to Var(T), if each actor's shifts the mean of their rows by `slope` times a draw of variance s^2.

    s^2 comes from how much more the actors' sums of residuals vary than v says.
    """
    known = actor >= 0
    sums = (
        pd.DataFrame(np.column_stack([r, v, slope, u * slope[:, None]])[known]).groupby(actor[known]).sum().to_numpy()
    )
    if not len(sums):
        return np.zeros((u.shape[1],) * 2)
    residual, variance, reach, loads = sums[:, 0], sums[:, 1], sums[:, 2], sums[:, 3:]
    return np.asarray(max((residual**2 - variance).sum() / (reach @ reach), 0) * loads.T @ loads)


def _as_numbers(feature: pd.Series) -> list[pd.Series]:
    """A number itself, or a flag for each of a category's commoner levels but the first, named after the level."""
    if pd.api.types.is_numeric_dtype(feature):
        return [tamed(feature.astype(float)).rename(None)]
    counts = feature.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    levels = counts.index[counts > 0][1 : _MOST_LEVELS + 1]
    return [(feature == level).astype(float).where(feature.notna()).rename(str(level)) for level in levels]


def _left_by_rest(column: Floats, context: Context) -> Floats:
    """Zero where the column is missing, so that those rows count for nothing."""
    known, left = ~np.isnan(column), np.zeros(len(column))
    rest = context.among(known)
    left[known] = left_by_basis(left_by_trees(left_by_basis(column[known], rest.basis), rest), rest.basis)
    return left


def _effective_rows(kind: Kind, u: Floats, r: Floats, means: Floats) -> float:
    """(sum E[r^2] u^2)^2 / sum E[r^4] u^4, on which T's normal tails depend. For a rare flag, its expected events."""
    if kind == Kind.BINARY:
        second = fourth = means * (1 - means)
    else:
        second, fourth = np.full(len(u), np.mean(r**2)), np.full(len(u), np.mean(r**4))
    return float((second @ u**2) ** 2 / (fourth @ u**4))
