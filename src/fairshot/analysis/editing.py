"""The analyst's corrections to a dataset. Each goes into its log, and can be undone."""

from collections.abc import Sequence

from fairshot.analysis.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.workspace import changes
from fairshot.workspace.changes import Entry, Labelled


def relabel(dataset: Dataset, corrections: Sequence[tuple[Sequence[str], str, str]]) -> None:
    """Each correction is some matches' ids, their competition and their season."""
    edits = [Labelled(tuple(ids), _tidy(competition), _tidy(season)) for ids, competition, season in corrections]
    for edit in edits:
        changes.record(dataset.workspace, dataset.id, edit)


def history(dataset: Dataset) -> list[Entry]:
    return changes.log(dataset.workspace, dataset.id)


def set_undone(dataset: Dataset, number: int, undone: bool) -> None:
    changes.set_undone(dataset.workspace, dataset.id, number, undone)


def _tidy(label: str) -> str:
    if not isinstance(label, str) or not label.strip():
        raise FairshotError("Competition and season cannot be empty.")
    return " ".join(label.split())
