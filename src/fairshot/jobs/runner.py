"""Getting a result: from the store if it is there, otherwise through its job."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from fairshot.errors import FairshotError, plain_words
from fairshot.jobs import board
from fairshot.workspace import Workspace, results
from fairshot.workspace.results import Output, Result

_POLL_S = 0.2


@dataclass(frozen=True)
class Task:
    dataset_id: str
    key: str
    title: str
    work: Callable[["Runner"], Output]  # sent to another process, so a module's function or a partial of one

    @property
    def job_key(self) -> str:
        return _job_key(self.dataset_id, self.key)


class Unfinished(Exception):
    """Raised in the app, which never waits: the job is running, has failed, or was cancelled."""

    def __init__(self, job_key: str) -> None:
        self.job_key = job_key


class Cancelled(FairshotError):
    pass


@dataclass
class _Pulse:
    owner: str
    progress: float = 0.0


@dataclass(frozen=True)
class Runner:
    workspace: Workspace
    in_background: bool = False
    announce: Callable[[str], None] | None = None  # told each job's title as it starts
    _pulses: tuple[_Pulse, ...] = ()  # of the job being worked on, and of those that are waiting for it

    def get(self, task: Task) -> Result:
        while not (result := results.find(self.workspace, task.dataset_id, task.key)):
            owner = board.claim(self.workspace, task.dataset_id, task.job_key, task.title, not self.in_background)
            if self.in_background:
                if owner:
                    _spawn(self.workspace, task, owner)
                raise Unfinished(task.job_key)
            if owner:
                return self.execute(task, owner)
            self.report()
            time.sleep(_POLL_S)
        return result

    def is_running(self, dataset_id: str, key: str) -> bool:
        job = board.find(self.workspace, _job_key(dataset_id, key))
        return job is not None and job.alive

    def execute(self, task: Task, owner: str) -> Result:
        """Does the work of a job that has been claimed."""
        if self.announce:
            self.announce(task.title)
        pulse = _Pulse(owner)
        working = replace(self, _pulses=(*self._pulses, pulse))
        try:
            with _heartbeat(self.workspace, pulse):
                # The job's last owner may have finished between our look and our claim.
                if result := results.find(self.workspace, task.dataset_id, task.key):
                    return result
                return results.store(self.workspace, task.dataset_id, task.key, task.work(working))
        except Cancelled:
            raise
        except Exception as error:
            board.fail(self.workspace, owner, plain_words(error))
            raise
        finally:
            board.release(self.workspace, owner)

    def report(self, progress: float = 0.0) -> None:
        """Work calls this between its steps, from 0 to 1. It is also where a cancelled job stops."""
        for pulse in self._pulses:
            pulse.progress = max(pulse.progress, progress)
            if not board.beat(self.workspace, pulse.owner, pulse.progress):
                raise Cancelled("The work was cancelled.")


def _job_key(dataset_id: str, key: str) -> str:
    return f"{dataset_id}/{key}"


@contextmanager
def _heartbeat(workspace: Workspace, pulse: _Pulse) -> Iterator[None]:
    done = threading.Event()

    def beat() -> None:
        while not done.wait(board.HEARTBEAT_S):
            board.beat(workspace, pulse.owner, pulse.progress)

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _spawn(workspace: Workspace, task: Task, owner: str) -> None:
    """A plain interpreter, since multiprocessing would run Streamlit's current page again as the main module."""
    environment = dict(os.environ)
    package_parent = str(Path(__file__).parents[2])  # `streamlit run app.py` needs no installed package
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [package_parent, environment.get("PYTHONPATH")]))
    command = [sys.executable, "-P", "-m", "fairshot.jobs.worker"]
    message = pickle.dumps((workspace, task, owner))
    process = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True)
    threading.Thread(target=process.communicate, args=(message,), daemon=True).start()
