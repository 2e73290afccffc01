"""Models that stay as they were fitted, so that last week's figures do not move when a match is added."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import Stored, stored
from fairshot.methods.xg import stored_format
from fairshot.roles import Right
from fairshot.workspace import Workspace, results
from fairshot.workspace.people import access
from fairshot.workspace.records import changes, models
from fairshot.workspace.records.models import Pin

Model = TypeVar("Model")
GROWTH_BEFORE_REFIT = 1.25


@dataclass(frozen=True)
class Moved:
    """The latest version against the one before, on today's data."""

    what: str
    before: int
    after: int
    mean_shift: float
    largest_shift: float


@dataclass(frozen=True)
class Pinned(Generic[Model]):
    """One kind of model, in its numbered versions."""

    kind: str
    model: type[Model]
    title: str
    unit: str  # of a pin's size
    option: str  # the command that refits it, less the dataset
    refit: Stored[Any, Pin]  # given a version, it fits the dataset as it stands and returns what `add` does
    what: str  # one of its `figures`, in words
    figures: Callable[[Dataset, Pin], pd.Series]
    inputs: Callable[[Dataset], str] = lambda dataset: dataset.version  # a key of all that a fit starts from

    def in_use(self, dataset: Dataset) -> Pin:
        """The first call fits and pins a model. Later ones give that, however the dataset has changed.

        Work that is done ahead fits it and leaves it unpinned, since more of the season may be about to arrive. The
        first person to want it pins that very model, if the data is still what it was fitted on.
        """
        while True:
            version = self.next_version(dataset)  # first: a fit that ends between the two looks must not cause another
            if pinned := self.pins(dataset):
                return pinned[-1]
            fitted = self.refit(dataset, version)
            if dataset.runner.ahead:
                return fitted
            models.pin(dataset.workspace, dataset.id, fitted)

    def pins(self, dataset: Dataset) -> list[Pin]:
        """Oldest first. Undoing an upload also sets aside every model that learnt from it.

        A damaged model is set aside only once a later one has replaced it, so that no number changes unannounced.
        """
        held, where = uploads(dataset), (dataset.workspace, dataset.id)
        valid = [pin for pin in models.pins(*where, self.kind_on(dataset)) if held.issuperset(pin.uploads)]
        return [pin for pin in valid if pin is valid[-1] or models.is_intact(*where, pin)]

    def next_version(self, dataset: Dataset) -> int:
        return len(models.pins(dataset.workspace, dataset.id, self.kind_on(dataset))) + 1

    def add(self, dataset: Dataset, version: int, model: Model, size: int) -> Pin:
        """Pins it, unless there is such a version already or the work is done ahead. Returns the one to go by."""
        content, where = stored_format.encode(model), (dataset.workspace, dataset.id)
        kept = models.keep(
            *where, self.kind_on(dataset), version, content, size, self.inputs(dataset), uploads(dataset)
        )
        if not dataset.runner.ahead:
            if self.pins(dataset):  # the first fit is nobody's choice
                access.did(dataset.workspace, Right.EDIT, f"refitted the {self.title}", dataset.id)
            models.pin(*where, kept)
        return [kept, *self.pins(dataset)][-1]

    def load(self, dataset: Dataset, pin: Pin) -> Model:
        return cast(Model, _loaded(self, dataset.workspace, dataset.id, pin))

    def kind_on(self, dataset: Dataset) -> str:
        """An earlier day has versions of its own."""
        return f"{self.kind} as of {dataset.day}" if dataset.day else self.kind

    def being_refitted(self, dataset: Dataset) -> bool:
        return self.refit.is_running(dataset, self.next_version(dataset))

    def up_to_date(self, dataset: Dataset) -> bool:
        """Whether a refit would start from the very same inputs as the pinned model did."""
        return self.pins(dataset)[-1].fitted_from == self.inputs(dataset)

    def refit_if_pinned(self, dataset: Dataset) -> Moved | None:
        """One that has never been fitted is left to be so when it is first used."""
        if not self.pins(dataset):
            return None
        self.refit(dataset, self.next_version(dataset))
        return self.moved(dataset)

    def moved(self, dataset: Dataset) -> Moved | None:
        if len(pins := self.pins(dataset)) < 2:
            return None
        before, after = (self.figures(dataset, pin) for pin in pins[-2:])
        shift = (after - before).abs()
        return Moved(self.what, pins[-2].number, pins[-1].number, float(shift.mean()), float(shift.max()))


def outgrown(pin: Pin, size: int) -> bool:
    return size >= GROWTH_BEFORE_REFIT * pin.size


@stored()
def uploads(dataset: Dataset) -> set[str]:
    """What a model may have learnt from. A sheet is something else under another mapping.

    And once a correction has given its matches other ids, a model of it would not know that it has seen them.
    """
    copies, files = dataset.table("copies"), dataset.table("files")
    dropped, held = copies[~copies["kept"]], pd.Index(dataset.table("matches")["match_id"])
    renamed = dropped.loc[held.get_indexer(dropped["match_id"]) < 0, "source"]
    outdated = set(files.loc[files["source"].isin(renamed), "sha256"])
    current = [
        upload for batch in changes.batches(dataset.changes) for upload in batch if upload.sha256 not in outdated
    ]
    return set(map(_as_read, current))


def _as_read(upload: changes.Upload) -> str:
    ways = (*upload.mappings, *(f"{path} {encoding}" for path, encoding in upload.encodings if path))
    return results.key_for(upload.sha256, ways) if ways else upload.sha256


@functools.lru_cache(maxsize=3)
def _loaded(of: Pinned[Any], workspace: Workspace, dataset_id: str, pin: Pin) -> object:
    title = f"Version {pin.number} of this dataset's {of.title}"
    advice = f"fit a new version with “fairshot {of.option} --dataset NAME --refit”"
    return stored_format.decode(models.read(workspace, dataset_id, pin.sha256, title, advice), of.model)
