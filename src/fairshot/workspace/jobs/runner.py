"""Getting a result: from the store if it is there, otherwise through its job."""

import pickle
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from fairshot.errors import FairshotError, StorageFault, plain_words
from fairshot.workspace import Workspace, processes, results
from fairshot.workspace.disk import locks
from fairshot.workspace.jobs import board
from fairshot.workspace.results import Output, Result

_POLL_S, _WANTED_EVERY_S = 0.2, 1
MOST_AT_ONCE, _COUNTS_FOR_S = (
    2,
    120,
)  # each process takes some 0.5 GB; one that fits for minutes holds nobody up for so long
_started: list[tuple[Workspace, float, threading.Thread]] = []  # for pages, by this process
_starting = threading.RLock()


@dataclass(frozen=True)
class Task:
    dataset_id: str
    key: str
    title: str  # none for work that is over before a process could start, and so is no job
    work: Callable[["Runner"], Output]  # sent to another process, so a module's function or a partial of one

    @property
    def job_key(self) -> str:
        return f"{self.dataset_id}/{self.key}"

    def find(self, runner: "Runner") -> Result | None:
        return results.find(runner.workspace, self.dataset_id, self.key)

    def store(self, runner: "Runner") -> Result:
        return results.store(runner.workspace, self.dataset_id, self.key, self.work(runner))


class Unfinished(Exception):
    """Raised in the app, which never waits: the job is running, has failed, was cancelled, or is `queued`."""

    def __init__(self, job_key: str, queued: bool = False) -> None:
        self.job_key, self.queued = job_key, queued


class NotStored(Exception):
    """The result would take a job, and this runner starts none."""


class Cancelled(FairshotError):
    pass


@dataclass
class _Claim:
    owner: str
    progress: float = 0.0


@dataclass(frozen=True)
class Runner:
    workspace: Workspace
    in_background: bool = False
    announce: Callable[[str], None] | None = None  # told each job's title as it starts
    starts_jobs: bool = True
    ahead: bool = False  # nobody has asked for the work yet, so it settles nothing and overrules no one's Cancel
    _claims: tuple[_Claim, ...] = ()  # of the job being worked on, and of those that are waiting for it

    def get(self, task: Task) -> Result:
        return self._get(task).or_else(lambda: self.get(task))

    def _get(self, task: Task) -> Result:
        waited = False
        while not (result := task.find(self)):
            if not task.title:  # whoever comes second waits for the first
                with locks.held(self.workspace.locks_folder / f"{task.dataset_id}-{task.key}"):
                    return task.find(self) or task.store(self)
            if not self.starts_jobs:
                raise NotStored
            if self.in_background:
                raise self._start(task)
            with board.claim(self.workspace, task.dataset_id, task.job_key, task.title, not self.ahead) as owner:
                if owner:
                    return self.execute(task, owner)
            if self.ahead and (job := board.find(self.workspace, task.job_key)) and job.state != board.RUNNING:
                raise Unfinished(task.job_key)
            if self.announce and not waited:
                self.announce(f"{task.title}: waiting for the Fairshot that began it")
            waited = True
            self.report()
            time.sleep(_POLL_S)
        return result

    def _start(self, task: Task) -> Unfinished:
        """One that is queued is not claimed, so a job that needs its result works that out and does not wait for it."""
        with _starting, ExitStack() as ownership:
            if not has_room(self.workspace) and not board.find(self.workspace, task.job_key):
                return Unfinished(task.job_key, queued=True)
            claim = board.claim(self.workspace, task.dataset_id, task.job_key, task.title, False)
            if owner := ownership.enter_context(claim):
                _started.append((self.workspace, time.monotonic(), _spawn(self.workspace, task, owner, ownership)))
        return Unfinished(task.job_key)

    def is_running(self, task: Task) -> bool:
        job = board.find(self.workspace, task.job_key)
        return job is not None and job.alive

    def execute(self, task: Task, owner: str) -> Result:
        """Does the work of a job that has been claimed."""
        if self.announce:
            self.announce(task.title)
        working = replace(self, _claims=(*self._claims, _Claim(owner)))
        try:
            # The job's last owner may have finished between our look and our claim.
            result = task.find(working) or task.store(working)
        except results.Lost:
            raise  # the job counts as dead, so the page computes the lost input and starts it again
        except BaseException as error:
            with suppress(StorageFault):  # a row that cannot be written is dead as soon as its lock goes
                if isinstance(error, Exception) and not isinstance(error, Cancelled | Unfinished):
                    board.fail(self.workspace, owner, plain_words(error))
                board.release(self.workspace, owner)
            raise
        with suppress(StorageFault):
            board.release(self.workspace, owner)
        return result

    def report(self, progress: float = 0.0) -> None:
        """Work calls this between its steps, from 0 to 1. It is also where a cancelled job stops."""
        for claim in self._claims:
            claim.progress = max(claim.progress, progress)
            if not board.advance(self.workspace, claim.owner, claim.progress):
                raise Cancelled("The work was cancelled.")


def has_room(workspace: Workspace) -> bool:
    """Whether a page may start another job."""
    with _starting:
        _started[:] = [it for it in _started if it[2].is_alive() and time.monotonic() - it[1] < _COUNTS_FOR_S]
        return sum(it[0] == workspace for it in _started) < MOST_AT_ONCE


def do_apart(workspace: Workspace, task: Task, is_wanted: Callable[[], bool]) -> None:
    """Waits while another process does the task, which stops at its next step once it is no longer wanted."""
    with ExitStack() as ownership:
        if owner := ownership.enter_context(board.claim(workspace, task.dataset_id, task.job_key, task.title, False)):
            working = _spawn(workspace, task, owner, ownership)
            while working.is_alive() and is_wanted():
                working.join(_WANTED_EVERY_S)
            if working.is_alive():
                board.release(workspace, owner)
                working.join()


def _spawn(workspace: Workspace, task: Task, owner: str, ownership: ExitStack) -> threading.Thread:
    message = pickle.dumps((workspace, task, owner))
    process = processes.start("fairshot.workspace.jobs.worker", stdin=subprocess.PIPE)
    while_it_runs = ownership.pop_all()

    def see_through() -> None:
        with while_it_runs:
            process.communicate(message)
            if process.returncode:
                processes.stop_group(process.pid)

    thread = threading.Thread(target=see_through, daemon=True)
    thread.start()
    return thread
