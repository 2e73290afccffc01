"""The residual leaderboard and the feature tests, on an analyst's own table."""

from dataclasses import dataclass, replace

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import FairshotError
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.any_sport.analysis.own_table import OwnTable, Prepared, Question
from fairshot.methods.residual import fit_quality
from fairshot.methods.residual.any_outcome import rank_any
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.residual.expectation import Context, Kind, expected
from fairshot.methods.residual.feature_tests import feature_tests
from fairshot.workspace.records.own_tables import TableFile

Groups = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Setup:
    """What was made of the table and the question."""

    dataset: Dataset
    kept: TableFile
    question: Question
    kind: Kind
    rows: int
    context: list[str]
    objections: dict[str, str]
    notes: list[str]

    @property
    def table(self) -> OwnTable:
        return OwnTable(self.dataset, self.kept)


@dataclass(frozen=True)
class Residuals:
    setup: Setup
    min_rows: int
    lowered: bool  # the usual minimum would have listed next to nobody
    most_rows: int
    tested: pd.DataFrame  # everyone whom the adjusted values allow for
    calibration: pd.DataFrame
    scores: dict[str, float]
    actors_in_effect: float  # 1 / sum(share of the rows squared)

    @property
    def actors(self) -> pd.DataFrame:
        """Those who are shown."""
        return self.tested[self.tested["rows"] >= self.min_rows]


@dataclass(frozen=True)
class TableTests:
    setup: Setup
    tests: pd.DataFrame


def residuals(table: OwnTable, question: Question, min_rows: int | None = None) -> Residuals:
    """Without `min_rows`, those with the usual number of rows are listed, or everyone if fewer than two have it."""
    tested_from = None if min_rows is None else min(min_rows, USUAL_MINIMUM)  # a higher minimum only hides rows
    ranked = _residuals(table.dataset, table.kept, question, tested_from)
    return replace(ranked, min_rows=min_rows or ranked.min_rows)


def table_tests(table: OwnTable, question: Question, groups: Groups | None = None) -> TableTests:
    return _table_tests(table.dataset, table.kept, question, groups or {})


@stored(version=3, job="Working out what to expect of each row")
def _residuals(dataset: Dataset, kept: TableFile, question: Question, asked_rows: int | None) -> Residuals:
    ready = own_table.prepared(OwnTable(dataset, kept), question)
    sizes = ready.actor.value_counts()
    min_rows = asked_rows or (USUAL_MINIMUM if (sizes >= USUAL_MINIMUM).sum() > 1 else 1)
    context = Context.of(ready.features, ready.fold)
    means = expected(ready.outcome, context, lambda done: dataset.progress(0.1 + 0.6 * done))
    board = rank_any(ready.outcome, means, ready.actor, context, min_rows).rename_axis("name").reset_index()
    return Residuals(
        _setup(dataset, kept, ready),
        min_rows,
        asked_rows is None and min_rows < USUAL_MINIMUM,
        int(sizes.max()),
        board,
        fit_quality.calibration(ready.outcome, means),
        fit_quality.scores(ready.outcome, means),
        float(sizes.sum() ** 2 / (sizes**2).sum()),
    )


@stored(version=3, job="Testing each column")
def _table_tests(dataset: Dataset, kept: TableFile, question: Question, groups: Groups) -> TableTests:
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
    tests = feature_tests(ready.outcome, ready.features, ready.fold, ready.actor, groups, dataset.progress)
    return TableTests(_setup(dataset, kept, ready), tests)


def _setup(dataset: Dataset, kept: TableFile, ready: Prepared) -> Setup:
    dataset.table("matches")  # a view asks for its dataset's tables, and even empty ones would be a job of their own
    kind, context = ready.outcome.kind, list(ready.features)
    return Setup(dataset, kept, ready.question, kind, len(ready.actor), context, ready.objections, ready.notes)
