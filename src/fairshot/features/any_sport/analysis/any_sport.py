"""The residual leaderboard and the feature tests, on an analyst's own table."""

from dataclasses import asdict, dataclass
from typing import Any

import msgspec
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.any_sport.analysis.own_table import OwnTable, Prepared, Question
from fairshot.methods.residual import fit_quality
from fairshot.methods.residual.any_outcome import rank_any
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.residual.expectation import Context, Kind, expected
from fairshot.methods.residual.feature_tests import feature_tests
from fairshot.workspace.records.own_tables import Kept
from fairshot.workspace.results import Output, Result

METHOD_VERSION = 3
Groups = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Setup:
    """What was made of the table and the question."""

    table: OwnTable
    question: Question
    kind: Kind
    rows: int
    context: list[str]
    objections: dict[str, str]
    notes: list[str]


@dataclass(frozen=True)
class Residuals:
    setup: Setup
    min_rows: int
    lowered: bool  # the usual minimum would have listed next to nobody
    most_rows: int
    tested: pd.DataFrame  # everyone whom the adjusted values allow for
    actors: pd.DataFrame  # those who are shown
    calibration: pd.DataFrame
    scores: dict[str, float]
    actors_in_effect: float  # 1 / sum(share of the rows squared)


@dataclass(frozen=True)
class TableTests:
    setup: Setup
    tests: pd.DataFrame


def residuals(table: OwnTable, question: Question, min_rows: int | None = None) -> Residuals:
    """Without `min_rows`, those with the usual number of rows are listed, or everyone if fewer than two have it."""
    tested_from = None if min_rows is None else min(min_rows, USUAL_MINIMUM)  # a higher minimum only hides rows
    key = table.key("residuals", METHOD_VERSION, question, tested_from)
    stored = table.dataset.in_job(
        key, "Working out what to expect of each row", _residuals, table.kept, question, tested_from
    )
    tested, facts = stored.table("actors"), stored.facts
    least = min_rows or facts["tested_from"]
    return Residuals(
        _setup(table, stored),
        least,
        min_rows is None and least < USUAL_MINIMUM,
        facts["most_rows"],
        tested,
        tested[tested["rows"] >= least],
        stored.table("calibration"),
        facts["scores"],
        facts["actors_in_effect"],
    )


def table_tests(table: OwnTable, question: Question, groups: Groups | None = None) -> TableTests:
    key = table.key("table-tests", METHOD_VERSION, question, groups or {})
    stored = table.dataset.in_job(key, "Testing each column", _tests, table.kept, question, groups or {})
    return TableTests(_setup(table, stored), stored.table("tests"))


def _residuals(dataset: Dataset, kept: Kept, question: Question, min_rows: int | None) -> Output:
    ready = own_table.prepared(OwnTable(dataset, kept), question)
    sizes = ready.actor.value_counts()
    min_rows = min_rows or (USUAL_MINIMUM if (sizes >= USUAL_MINIMUM).sum() > 1 else 1)
    context = Context.of(ready.features, ready.fold)
    means = expected(ready.outcome, context, lambda done: dataset.runner.report(0.1 + 0.6 * done))
    board = rank_any(ready.outcome, means, ready.actor, context, min_rows).rename_axis("name").reset_index()
    facts = {
        "tested_from": min_rows,
        "most_rows": int(sizes.max()),
        "scores": fit_quality.scores(ready.outcome, means),
        "actors_in_effect": float(sizes.sum() ** 2 / (sizes**2).sum()),
    }
    calibration = fit_quality.calibration(ready.outcome, means)
    return Output({"actors": board, "calibration": calibration}, facts | _facts(dataset, ready))


def _tests(dataset: Dataset, kept: Kept, question: Question, groups: Groups) -> Output:
    table = OwnTable(dataset, kept)
    ready = own_table.prepared(table, question)
    if not ready.features.nunique().gt(1).any():
        raise FairshotError(f"{kept.name} has no context column to test.")
    groups = {name: own_table.columns_named(table, columns) for name, columns in groups.items()}
    for name, columns in groups.items():
        if absent := sorted(set(columns) - set(ready.features)):
            raise FairshotError(
                f"{absent[0]}, of the group {name}, is not in the context: {', '.join(ready.features)}."
            )
    tests = feature_tests(ready.outcome, ready.features, ready.fold, ready.actor, groups, dataset.runner.report)
    return Output({"tests": tests}, _facts(dataset, ready))


def _facts(dataset: Dataset, ready: Prepared) -> dict[str, Any]:
    dataset.table("matches")  # a view asks for its dataset's tables, and even empty ones would be a job of their own
    return {
        "question": asdict(ready.question),
        "kind": ready.outcome.kind,
        "rows": len(ready.actor),
        "context": list(ready.features),
        "objections": ready.objections,
        "notes": ready.notes,
    }


def _setup(table: OwnTable, stored: Result) -> Setup:
    facts = stored.facts
    question = msgspec.convert(facts["question"], Question)
    described = (facts[name] for name in ("rows", "context", "objections", "notes"))
    return Setup(table, question, Kind(facts["kind"]), *described)
