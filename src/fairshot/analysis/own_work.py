"""The analyst's work on a dataset, as it travels in an export: edits, and the things that they saved."""

import msgspec

from fairshot.analysis.dataset import Dataset
from fairshot.errors import BadFile, FairshotError, StorageFault
from fairshot.ingest.formats import WORK_MARKER
from fairshot.workspace import changes, saved
from fairshot.workspace.changes import ColumnsChosen, Excluded, Merged
from fairshot.workspace.saved import MyTeam, PlayerList, PlayerTable, Template


class Work(msgspec.Struct, frozen=True):
    edits: list[Merged | Excluded | ColumnsChosen]
    team: list[MyTeam]
    templates: list[Template]
    lists: list[PlayerList]
    ages: list[PlayerTable]


def file_for(dataset: Dataset) -> bytes:
    where = dataset.workspace, dataset.id
    work = Work(
        [change for change in dataset.changes if isinstance(change, Merged | Excluded | ColumnsChosen)],
        saved.listed(*where, MyTeam),
        saved.listed(*where, Template),
        saved.listed(*where, PlayerList),
        saved.listed(*where, PlayerTable),
    )
    return msgspec.json.encode({WORK_MARKER: work})


def read(text: str) -> Work:
    try:
        return msgspec.json.decode(text, type=Work)
    except msgspec.DecodeError as error:
        raise BadFile(f"looks like the edits of a Fairshot export, but cannot be read ({error}).") from error


def new_edits(dataset: Dataset, work: Work) -> list[changes.Change]:
    """One that the dataset has had is not made again, even if it was undone."""
    known = [entry.change for entry in changes.log(dataset.workspace, dataset.id)]
    return [edit for edit in work.edits if edit not in known]


def restore_saved(dataset: Dataset, work: Work) -> None:
    """What the dataset has under the same name stays."""
    _restore(dataset, work.team)
    _restore(dataset, work.templates)
    _restore(dataset, work.lists)
    _restore(dataset, work.ages)


def _restore(dataset: Dataset, things: list[saved.S]) -> None:
    for thing in reversed(things):
        try:
            saved.save(dataset.workspace, dataset.id, thing, replace=False)
        except StorageFault:
            raise
        except FairshotError:
            continue
