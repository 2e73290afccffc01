"""Working out what the main pages need before anyone asks: one dataset at a time, in a process of low priority.

The app watches the catalogue, so it is all one whether the Data page, a feed or the command line changed a dataset.
Each result is an ordinary job's, which a page that wants it joins.
"""

import functools
import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from fairshot.datasets.dataset import Dataset, load_dataset
from fairshot.errors import FairshotError, is_foreseen
from fairshot.features import declaration
from fairshot.roles import FAIRSHOT
from fairshot.workspace import Workspace, results
from fairshot.workspace.jobs import Runner, Task, Unfinished, board
from fairshot.workspace.jobs.runner import do_apart
from fairshot.workspace.records import datasets, models
from fairshot.workspace.results import Output

SWITCH = "FAIRSHOT_AHEAD"
TITLE = "Getting the main pages ready"
RECENT_S = 30 * 24 * 3600  # an archive is worked on only when somebody opens it
_TICK_S, _AFTER_A_FAULT_S, _NICENESS = 2, 300, 10
_BELOW_NORMAL = 0x4000  # Windows' priority class


def prepare(dataset: Dataset) -> None:
    """Every feature's steps, in their turns. What stops one is left for its page to say."""
    steps = sorted(
        ((turn, feature, step) for feature in declaration.installed() for step, turn in feature.ahead.items()),
        key=lambda it: it[0],
    )
    dataset = dataset.with_runner(replace(dataset.runner, ahead=True))
    for _, feature, step in steps:
        dataset.progress()
        results.free_memory()
        try:
            dataset.require(*feature.needs)
            feature.load(step)(dataset)
        except (FairshotError, Unfinished):
            continue
        except Exception as error:
            if not is_foreseen(error):
                logging.getLogger("fairshot").exception("Work that was done ahead failed")
    dataset.progress()


def due(workspace: Workspace) -> list[Task]:
    """For each dataset that has lately changed and is not ready, the latest first."""
    runner = Runner(workspace.acting_as(FAIRSHOT))
    sql = "SELECT DISTINCT dataset FROM changes WHERE made_at > ?"
    recent = {row["dataset"] for row in workspace.read(sql, time.time() - RECENT_S)}
    listed = datasets.listed(runner.workspace).items()
    tasks = (_task(load_dataset(runner, name, its_id)) for name, its_id in listed if its_id in recent)
    return [task for task in tasks if not task.find(runner)]


@contextmanager
def running(workspace: Workspace) -> Iterator[None]:
    """For as long as the block lasts."""
    stop = threading.Event()
    if os.environ.get(SWITCH) != "off":
        threading.Thread(target=_keep, args=(workspace.acting_as(FAIRSHOT), stop), daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _keep(workspace: Workspace, stop: threading.Event) -> None:
    def is_next(task: Task) -> bool:
        """A dataset that changes meanwhile, this one or another, comes first."""
        return not stop.is_set() and [it.job_key for it in waiting()[:1]] == [task.job_key]

    def waiting() -> list[Task]:
        stopped = board.stopped(workspace)
        return [task for task in due(workspace) if task.job_key not in stopped]

    while not stop.wait(_TICK_S):
        try:
            for task in waiting()[:1]:
                do_apart(workspace, task, functools.partial(is_next, task))
        except Exception as error:  # such as a full disk, which the pages will say
            if not is_foreseen(error):
                logging.getLogger("fairshot").exception("Work could not be started ahead")
            stop.wait(_AFTER_A_FAULT_S)


def _task(dataset: Dataset) -> Task:
    refits = [(pin.kind, pin.number) for pin in models.pins(dataset.workspace, dataset.id, None) if pin.number > 1]
    key = results.key_for("ready", dataset.version, [it for it in refits if " as of " not in it[0]])
    return Task(dataset.id, key, TITLE, functools.partial(_work, dataset))


def _work(dataset: Dataset, runner: Runner) -> Output:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL)  # -1 is this process
    else:
        os.nice(_NICENESS)
    prepare(dataset.with_runner(runner))
    return Output()
