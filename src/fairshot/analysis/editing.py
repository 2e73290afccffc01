"""The analyst's corrections to a dataset. Each goes into its log, and can be undone."""

from collections.abc import Sequence

from fairshot.analysis.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.workspace import changes
from fairshot.workspace.changes import Entry, Labelled


def relabel(dataset: Dataset, match_ids: Sequence[str], competition: str, season: str) -> None:
    competition, season = " ".join(competition.split()), " ".join(season.split())
    if not competition or not season:
        raise FairshotError("Competition and season cannot be empty.")
    changes.record(dataset.workspace, dataset.id, Labelled(tuple(match_ids), competition, season))


def history(dataset: Dataset) -> list[Entry]:
    return changes.log(dataset.workspace, dataset.id)


def set_undone(dataset: Dataset, number: int, undone: bool) -> None:
    changes.set_undone(dataset.workspace, dataset.id, number, undone)
