"""The jobs table: one row for each result that is being computed, or whose last attempt stopped."""

import secrets
import time
from dataclasses import dataclass

from fairshot.errors import FairshotError
from fairshot.workspace import Workspace

RUNNING, FAILED, CANCELLED = "running", "failed", "cancelled"
HEARTBEAT_S = 1.0
DEAD_AFTER_S = 15.0
_MOST_STARTS = 3
_KEEPS_DYING = "The work was interrupted three times. The computer may be short of memory."


@dataclass(frozen=True)
class Job:
    key: str
    title: str
    state: str
    progress: float
    error: str
    heartbeat: float

    @property
    def alive(self) -> bool:
        return self.state == RUNNING and time.time() - self.heartbeat < DEAD_AFTER_S


_SELECT = "SELECT key, title, state, progress, error, heartbeat FROM jobs"


def find(workspace: Workspace, key: str) -> Job | None:
    return next((Job(*row) for row in workspace.read(f"{_SELECT} WHERE key = ?", key)), None)


def alive(workspace: Workspace) -> list[Job]:
    return [job for job in (Job(*row) for row in workspace.read(_SELECT)) if job.alive]


def claim(workspace: Workspace, dataset_id: str, key: str, title: str, retry: bool) -> str | None:
    """A token that makes the caller the job's owner, or None if it may not start the job.

    A dead job is taken over. One that failed or was cancelled is started again only with `retry`.
    """
    with workspace.transaction() as connection:
        if not connection.execute("SELECT 1 FROM datasets WHERE id = ?", (dataset_id,)).fetchone():
            raise FairshotError("The dataset has been deleted.")
        starts = 0
        if row := connection.execute(f"{_SELECT} WHERE key = ?", (key,)).fetchone():
            job = Job(*row)
            if job.alive or (job.state != RUNNING and not retry):
                return None
            if not retry:
                [starts] = connection.execute("SELECT starts FROM jobs WHERE key = ?", (key,)).fetchone()
        if starts >= _MOST_STARTS:
            connection.execute("UPDATE jobs SET state = ?, error = ? WHERE key = ?", (FAILED, _KEEPS_DYING, key))
            return None
        owner = secrets.token_hex(8)
        connection.execute(
            "INSERT OR REPLACE INTO jobs (key, dataset, title, state, owner, starts, heartbeat) VALUES (?,?,?,?,?,?,?)",
            (key, dataset_id, title, RUNNING, owner, starts + 1, time.time()),
        )
        return owner


def beat(workspace: Workspace, owner: str, progress: float) -> bool:
    """False once the job has been cancelled, taken over or deleted."""
    sql = "UPDATE jobs SET heartbeat = ?, progress = ? WHERE owner = ? AND state = ?"
    return workspace.write(sql, time.time(), progress, owner, RUNNING) > 0


def release(workspace: Workspace, owner: str) -> None:
    workspace.write("DELETE FROM jobs WHERE owner = ? AND state = ?", owner, RUNNING)


def fail(workspace: Workspace, owner: str, error: str) -> None:
    workspace.write("UPDATE jobs SET state = ?, error = ? WHERE owner = ? AND state = ?", FAILED, error, owner, RUNNING)


def cancel(workspace: Workspace, key: str) -> None:
    workspace.write("UPDATE jobs SET state = ? WHERE key = ? AND state = ?", CANCELLED, key, RUNNING)


def forget(workspace: Workspace, key: str) -> None:
    """Lets a job that failed or was cancelled start again."""
    workspace.write("DELETE FROM jobs WHERE key = ? AND state != ?", key, RUNNING)
