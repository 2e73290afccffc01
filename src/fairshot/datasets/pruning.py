"""Removing stored results that are unlikely to be wanted again, and what was deleted over 30 days ago."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from fairshot.datasets import stored_parts
from fairshot.datasets.dataset import load_dataset
from fairshot.errors import StorageFault
from fairshot.workspace import Workspace, leftovers, results
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import changes, deleted

_HOUR_S, _DAY_S = 3600, 24 * 3600
MOST_BYTES = 2 * 10**9  # beside the tables of each dataset as it stands
UNUSED_S = 90 * _DAY_S
SUPERSEDED_S = 7 * _DAY_S  # for a result that has not been used since its dataset last changed
IN_USE_S = _HOUR_S
_EVERY_S = _HOUR_S
_AFTER_START_S = 60  # the first pages come first


@dataclass(frozen=True)
class Pruned:
    removed: int
    bytes_removed: int
    bytes_left: int


@dataclass(frozen=True)
class _Stored:
    folder: Path
    size: int
    idle_s: float
    superseded: bool
    foundation: bool  # the dataset's tables as it stands, or what its files were read into


def prune(workspace: Workspace, everything: bool = False) -> Pruned:
    leftovers.clear_old(workspace)
    with suppress(StorageFault):  # on a full disk, the results must go first
        deleted.clear_old(workspace)
    stored = [it for row in workspace.read("SELECT name, id FROM datasets") for it in _stored(workspace, *row)]
    doomed = stored if everything else list(_dispensable(stored))
    for result in doomed:
        results.discard(result.folder)
    gone = [result.size for result in doomed if not result.folder.exists()]
    return Pruned(len(gone), sum(gone), sum(result.size for result in stored) - sum(gone))


def prune_if_due(workspace: Workspace) -> None:
    """A failure is not worth a message: nobody asked, and it is tried again in an hour."""
    stamp = workspace.folder / "last-pruned"
    with suppress(OSError, StorageFault):
        if not stamp.exists() or abs(time.time() - stamp.stat().st_mtime) >= _EVERY_S:
            prune(workspace)
            stamp.touch()


def prune_in_background(workspace: Workspace) -> None:
    """For as long as this process lives."""

    def now_and_then() -> None:
        time.sleep(_AFTER_START_S)
        while True:
            prune_if_due(workspace)
            time.sleep(_EVERY_S)

    threading.Thread(target=now_and_then, daemon=True).start()


def _dispensable(stored: list[_Stored]) -> Iterator[_Stored]:
    candidates = [result for result in stored if not result.foundation]
    excess = sum(result.size for result in candidates) - MOST_BYTES
    for result in sorted(candidates, key=lambda result: (result.superseded, result.idle_s), reverse=True):
        stale = result.idle_s > (SUPERSEDED_S if result.superseded else UNUSED_S)
        if stale or (excess > 0 and result.idle_s > IN_USE_S):
            excess -= result.size
            yield result


def _stored(workspace: Workspace, name: str, dataset_id: str) -> Iterator[_Stored]:
    place, log = results.folder_of(workspace, dataset_id), changes.log(workspace, dataset_id)
    foundations = load_dataset(Runner(workspace), name, dataset_id).foundations() if log else set()
    for folder in place.glob("*-*"):  # a draft has no dash
        with suppress(OSError):  # gone meanwhile
            used_at, size = folder.stat().st_mtime, sum(file.stat().st_size for file in folder.iterdir())
            # Until the tables have been built, there is no telling which parts they need.
            needed = (
                folder.name.startswith(f"{stored_parts.KIND}-") if foundations is None else folder.name in foundations
            )
            superseded = bool(log) and used_at < log[-1].made_at
            yield _Stored(folder, size, time.time() - used_at, superseded, needed)
