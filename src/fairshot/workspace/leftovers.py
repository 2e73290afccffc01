"""What killed processes leave behind: drafts, locks, half-deleted datasets, and files that nobody will import."""

import time
from contextlib import suppress
from pathlib import Path

from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.disk import files, locks, scratch
from fairshot.workspace.records import datasets, deliveries, links

_SURELY_ABANDONED_S = 24 * 3600
_DOWNLOADS_WAIT_S = 30 * 24 * 3600  # for the analyst to resume them
_PLACES_OF_DRAFTS = ("", "mappings/", "reference_models/", *(f"datasets/*/{part}/" for part in datasets.PARTS))


def clear_at_start(workspace: Workspace) -> None:
    """All of them, if no other process has the workspace open: then none of them can be work in progress."""
    suspects = _suspects(workspace)  # listed first, so that whoever opens it after our look has nothing among them
    if suspects and not workspace.in_use_elsewhere():
        _clear(workspace, suspects)


def clear_old(workspace: Workspace) -> None:
    """Safe while others are at work."""
    _clear(workspace, [path for path in _suspects(workspace) if _idle_s(path) > _SURELY_ABANDONED_S])
    unlinked = set(workspace.datasets_folder.glob("*/clips/*")) - links.clips_in_use(workspace)
    _clear(workspace, [clip for clip in unlinked if _idle_s(clip) > _SURELY_ABANDONED_S])
    for download in workspace.datasets_folder.glob("*/downloads/*"):
        if min(map(_idle_s, [download, *download.rglob("*")])) > _DOWNLOADS_WAIT_S:
            files.remove(download)
    scratch.clear_abandoned(workspace.folder)


def _suspects(workspace: Workspace) -> list[Path]:
    patterns = [
        *(f"{place}{'?' * 16}{files.DRAFT}*" for place in _PLACES_OF_DRAFTS),
        f"datasets/*{datasets.DELETED}",
        "datasets/*/incoming/*",
        "locks/*",
    ]
    return [path for pattern in patterns for path in workspace.folder.glob(pattern)]


def _clear(workspace: Workspace, paths: list[Path]) -> None:
    awaited = {delivery.id for delivery in deliveries.held(workspace) if delivery.shown_on is None}
    for path in paths:
        if path.suffix == datasets.DELETED:
            datasets.finish_deleting(workspace, path.stem)
        elif path.name not in awaited and not (path.parent == workspace.locks_folder and locks.is_held(path)):
            files.remove(path)


def _idle_s(path: Path) -> float:
    with suppress(OSError):
        return time.time() - path.stat().st_mtime
    return 0.0
