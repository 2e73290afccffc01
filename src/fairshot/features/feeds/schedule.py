"""Feeds and templates that run inside the app, with no browser open. The work is done by another process."""

import logging
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fairshot.errors import is_foreseen
from fairshot.features.feeds import records
from fairshot.features.feeds.records import Feed
from fairshot.features.feeds.sources import folder
from fairshot.workspace import Workspace, processes
from fairshot.workspace.disk import locks

_TICK_S, _LONGEST_REST_S, _AFTER_A_CRASH_S = 2, 60, 300
_REST = 20  # times as long as a look took, so that a large or a distant folder is looked at less often
_CRASHED = "The check was cut short, perhaps for want of memory or room. It will be tried again."


def is_due(feed: Feed) -> bool:
    if feed.asked_at > feed.checked_at:
        return True
    if feed.every_minutes is None:
        return folder.has_news(feed)
    return bool(feed.every_minutes) and not 0 <= time.time() - feed.checked_at < 60 * feed.every_minutes


def due_datasets(workspace: Workspace) -> list[str]:
    fed = [its_id for its_id, it in records.FEEDS.of_all_datasets(workspace) if any(map(is_due, it.feeds))]
    routines = records.ROUTINES.of_all_datasets(workspace)
    changed = [its_id for its_id, it in routines if it.known and it.done_for != records.mark(workspace, its_id)]
    return list(dict.fromkeys([*fed, *changed]))


@contextmanager
def running(workspace: Workspace) -> Iterator[None]:
    """For as long as the block lasts."""
    stop = threading.Event()
    thread = threading.Thread(target=_keep, args=(workspace, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_TICK_S)


def _keep(workspace: Workspace, stop: threading.Event) -> None:
    not_before, rest_s = dict[str, float](), 0.0
    while not stop.wait(_TICK_S + rest_s):
        try:
            start, due = time.monotonic(), due_datasets(workspace)
            rest_s = min(_REST * (time.monotonic() - start), _LONGEST_REST_S)
            for its_id in due:
                if not_before.get(its_id, 0) <= start and not locks.is_held(records.lock_file(workspace, its_id)):
                    not_before[its_id] = time.monotonic() + _AFTER_A_CRASH_S
                    if _sync(workspace, its_id, stop):
                        del not_before[its_id]
        except Exception as error:  # such as a full disk, which the pages will say; the schedule must outlive it
            if not is_foreseen(error):
                logging.getLogger("fairshot").exception("The schedule of feeds failed")
            rest_s = _AFTER_A_CRASH_S


def _sync(workspace: Workspace, dataset_id: str, stop: threading.Event) -> bool:
    """Whether it ran to its end, with or without problems."""
    process = processes.start(
        "fairshot.features.feeds.worker", str(workspace.folder), dataset_id, stdin=subprocess.DEVNULL
    )
    while process.poll() is None:
        if stop.wait(0.1):
            processes.stop_group(process.pid)
            process.terminate()
            return False
    for feed in records.feeds(workspace, dataset_id) if process.returncode else ():
        records.update(workspace, dataset_id, feed, failures=(_CRASHED,), checked_at=time.time())
    return not process.returncode
