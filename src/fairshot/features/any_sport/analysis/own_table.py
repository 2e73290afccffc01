"""An analyst's own table, and a question of it made ready for the residual engine."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import BadFile, FairshotError
from fairshot.ingest.files import archives
from fairshot.ingest.sheets import any_columns, any_table, cells
from fairshot.ingest.sheets.any_table import AnyTable
from fairshot.methods.residual import screening
from fairshot.methods.residual.expectation import Kind, Outcome
from fairshot.stats import folds
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import own_tables
from fairshot.workspace.records.own_tables import TableFile

_LEAST_ROWS, _LEAST_EVENTS = 20, 5
_MANY_REPEATS = 0.02


@dataclass(frozen=True)
class OwnTable:
    dataset: Dataset  # one without files, which lends the table its stored results, jobs and links
    kept: TableFile

    def read(self) -> AnyTable:
        with _naming(self.kept.name):
            read, rows = _table(self.dataset, self.kept)
        index = pd.Index(rows["row"].to_numpy())
        return replace(
            read, cells=read.cells.set_axis(index), numbers=read.numbers.reindex(range(len(index))).set_axis(index)
        )


@dataclass(frozen=True)
class Question:
    outcome: str
    actor: str
    event: str | None = None  # makes the outcome a time: 1 where the event ended it, 0 where it was censored
    success: tuple[str, ...] = ()  # the values that count as 1, of the event if there is one and else of the outcome
    context: tuple[str, ...] = ()  # by default, every other column to which there is no objection
    ignore: tuple[str, ...] = ()
    group: str | None = None  # rows that are alike in it stay in one fold
    beforehand: tuple[str, ...] = ()  # columns in doubt, which the analyst says were known before the outcome


@dataclass(frozen=True)
class Prepared:
    """The rows are in an order of their own, so that the file's does not matter."""

    question: Question  # with the columns as the table spells them
    outcome: Outcome
    actor: pd.Series
    features: pd.DataFrame
    fold: pd.Series
    objections: dict[str, str]  # to columns that were left out, and to any that the analyst chose all the same
    notes: list[str]


def listed(runner: Runner) -> dict[str, OwnTable]:
    """By name. One that was deleted and brought back can have a namesake, and then gets its id as well."""
    tables: dict[str, OwnTable] = {}
    for kept in own_tables.listed(runner.workspace):
        tables[f"{kept.name} [{kept.dataset_id}]" if kept.name in tables else kept.name] = _opened(runner, kept)
    return tables


def content_of(file: Path) -> bytes:
    """A file past the limits is never held."""
    with _naming(file.name):
        archives.check_upload_size(file.stat().st_size)
        return archives.Packed(file).within_limits() if file.is_file() else file.read_bytes()


def add(runner: Runner, file_name: str, content: bytes, encoding: str | None = None) -> OwnTable:
    """A file that cannot be read is not kept."""
    with _naming(file_name):
        read = any_table.read(content, encoding)
    table = _opened(runner, own_tables.keep(runner.workspace, file_name, content))
    table = with_encoding(table, encoding) if encoding else table
    if table.kept.encoding == encoding:  # the same bytes may be here already, with an encoding chosen
        _table.remember(_with_row_numbers(read), table.dataset, table.kept)
    return table


def with_encoding(table: OwnTable, encoding: str) -> OwnTable:
    kept = replace(table.kept, encoding=encoding)
    own_tables.record(table.dataset.workspace, kept)
    return replace(table, kept=kept)


def delete(table: OwnTable) -> None:
    own_tables.delete(table.dataset.workspace, table.kept)


def columns_named(table: OwnTable, names: tuple[str, ...]) -> tuple[str, ...]:
    read = table.read()
    with _naming(table.kept.name):
        return tuple(any_columns.column_named(read, name) for name in names)


def prepared(table: OwnTable, question: Question) -> Prepared:
    read = table.read()
    with _naming(table.kept.name):
        question = _as_spelt(read, question)
        y, time, notes = _outcome(read, question)
        known = y.notna() & time.notna()
        actor = any_columns.labels(read, question.actor)[known]
        outcome = _checked(question, y[known], time[known], actor)

    named = {question.outcome, question.actor, question.event, question.group, *question.ignore}
    features = any_columns.context(read, sorted(set(question.context or read.cells) - named))[known]
    group = any_columns.labels(read, question.group)[known] if question.group else None
    objections = screening.objections(features, outcome, actor)
    chosen = {*question.context, *question.beforehand}
    objections = {
        name: why for name, why in objections.items() if name not in chosen or why not in screening.POSSIBLE_LEAKS
    }
    features = features.drop(columns=list(objections.keys() - chosen))
    notes = [*read.notes, *notes, *_gaps(read, known, actor, features)]

    keys = pd.concat([actor, features, y[known], time[known], group], axis=1, ignore_index=True)
    order = keys.reset_index(drop=True).sort_values(list(keys)).index.to_numpy()
    fold = _folds(None if group is None else group.iloc[order], len(order))
    actor, features = (part.iloc[order].reset_index(drop=True) for part in (actor, features))
    return Prepared(question, outcome.of(order), actor, features, fold, objections, notes)


def possible_leaks(table: OwnTable, question: Question) -> dict[str, str]:
    """Column -> why it may have been recorded after the outcome. The analyst's answer is `Question.beforehand`."""
    if question.context:
        return {}
    plain = Question(question.outcome, question.actor, question.event, question.success)
    objections, placed = _objections(table.dataset, table.kept, plain), {question.group, *question.ignore}
    return {name: why for name, why in objections.items() if why in screening.POSSIBLE_LEAKS and name not in placed}


def _opened(runner: Runner, kept: TableFile) -> OwnTable:
    return OwnTable(Dataset(runner, kept.dataset_id, kept.name, ()), kept)


@stored(version=4)
def _table(dataset: Dataset, kept: TableFile) -> tuple[AnyTable, pd.DataFrame]:
    return _with_row_numbers(any_table.read(kept.path(dataset.workspace).read_bytes(), kept.encoding))


def _with_row_numbers(read: AnyTable) -> tuple[AnyTable, pd.DataFrame]:
    return read, pd.DataFrame({"row": read.cells.index})


@stored(version=1)
def _objections(dataset: Dataset, kept: TableFile, question: Question) -> dict[str, str]:
    return prepared(OwnTable(dataset, kept), question).objections


@contextmanager
def _naming(file_name: str) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise FairshotError(f"{file_name}: {error}") from error


def _as_spelt(read: AnyTable, asked: Question) -> Question:
    def column(name: str) -> str:
        return any_columns.column_named(read, name)

    question = replace(
        asked,
        outcome=column(asked.outcome),
        actor=column(asked.actor),
        event=asked.event and column(asked.event),
        group=asked.group and column(asked.group),
        context=tuple(map(column, asked.context)),
        ignore=tuple(map(column, asked.ignore)),
        beforehand=tuple(map(column, asked.beforehand)),
    )
    for outcome in filter(None, (question.outcome, question.event)):
        if [question.outcome, question.actor, question.event, question.group].count(outcome) > 1:
            raise BadFile(f"{outcome} is chosen twice. The outcome, the event and the actor each need a column.")
    return question


def _outcome(read: AnyTable, question: Question) -> tuple[pd.Series, pd.Series, list[str]]:
    """The outcome or the event's flag, the time (zero unless there is an event), and how words were read."""
    flag = question.event or question.outcome
    y, successes = any_columns.outcome(read, flag, question.success)
    notes = [f"In {flag}, {' and '.join(successes)} counts as 1, and the rest as 0."] if successes else []
    if not question.event:
        return y, pd.Series(0.0, y.index), notes
    wrong = y.notna() & ~y.isin([0, 1])
    cells.refuse(any_columns.labels(read, flag).rename(flag), wrong, "but an event is 1 if it happened, or else 0.")
    return y, any_columns.durations(read, question.outcome), notes


def _checked(question: Question, y: pd.Series, time: pd.Series, actor: pd.Series) -> Outcome:
    kind = Kind.TIME if question.event else Kind.BINARY if y.isin([0, 1]).all() else Kind.NUMERIC
    if len(y) < _LEAST_ROWS:
        raise BadFile(f"has {len(y)} rows with an outcome, and a model of what to expect needs {_LEAST_ROWS}.")
    if actor.nunique() < 2:
        raise BadFile(f"has fewer than two values of {question.actor}, so there is nobody to compare with.")
    unusual = y.sum() if kind == Kind.TIME else len(y) - y.value_counts().iloc[0]
    if unusual < _LEAST_EVENTS:
        raise BadFile(
            f"{question.event or question.outcome} is {0 if kind == Kind.TIME else y.mode()[0]:g} in all but "
            f"{unusual:.0f} rows, and a model needs {_LEAST_EVENTS} that differ."
        )
    return Outcome(kind, y.to_numpy(), time.to_numpy() if question.event else None)


def _folds(group: pd.Series | None, rows: int) -> pd.Series:
    if group is None:
        return folds.dealt(pd.Series(range(rows)))
    if group.nunique() < folds.FOLDS:
        raise FairshotError(f"{group.name} makes {group.nunique()} groups, and there are {folds.FOLDS} folds to fill.")
    codes = pd.factorize(group, sort=True)[0]
    return folds.dealt(pd.Series(np.where(codes < 0, rows + np.arange(rows), codes)))  # no group: one of its own


def _gaps(read: AnyTable, known: pd.Series, actor: pd.Series, features: pd.DataFrame) -> list[str]:
    notes = []
    if not known.all():
        notes.append(f"Rows left out for want of an outcome: {(~known).sum():,}.")
    if actor.isna().any():
        notes.append(f"Rows without {actor.name}, which serve only for comparison: {actor.isna().sum():,}.")
    for name in features.columns.intersection(read.numbers.columns):
        if (stray := read.cells[name].notna() & read.numbers[name].isna()).any():
            notes.append(
                f"Cells of {name} that are not numbers count as missing: {stray.sum():,}, from row {stray.idxmax()}."
            )
    repeats = read.cells.duplicated()
    if repeats.mean() > _MANY_REPEATS and (read.cells.nunique() > (~repeats).sum() / 2).any():
        notes.append(
            f"{repeats.sum():,} rows repeat another row exactly. If they were pasted twice, "
            "they make every interval too narrow."
        )
    return notes
