"""The jobs table: one row for each result that is being computed, or whose last attempt stopped.

Whoever starts a job holds a lock for as long as it runs. So a job is dead the moment its process is, and never because
it is slow, the computer slept or the disk is full.
"""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fairshot.workspace import Workspace
from fairshot.workspace.disk import locks

RUNNING, FAILED, CANCELLED = "running", "failed", "cancelled"
_MOST_STARTS = 3
_KEEPS_DYING = "The work was interrupted three times. The computer may be short of memory."


@dataclass(frozen=True)
class Job:
    key: str
    title: str
    state: str
    progress: float
    error: str
    starts: int
    alive: bool


def find(workspace: Workspace, key: str) -> Job | None:
    with workspace.reading() as connection:
        return _find(workspace, connection, key)


def alive(workspace: Workspace) -> list[Job]:
    return [job for row in workspace.read("SELECT * FROM jobs") if (job := _job(workspace, row)).alive]


def stopped(workspace: Workspace) -> set[str]:
    """The keys of those that failed or were cancelled."""
    return {row["key"] for row in workspace.read("SELECT key FROM jobs WHERE state != ?", RUNNING)}


@contextmanager
def claim(workspace: Workspace, dataset_id: str, key: str, title: str, retry: bool) -> Iterator[str | None]:
    """A token that makes the caller the job's owner until the block ends, or None if it may not start the job.

    A dead job is taken over. One that failed or was cancelled is started again only with `retry`.
    """
    if not _may_start(find(workspace, key), retry):  # so that waiting writes nothing
        yield None
        return
    owner = secrets.token_hex(8)
    with locks.held(workspace.locks_folder / owner):
        yield owner if _enter(workspace, dataset_id, key, title, retry, owner) else None


def is_owned(workspace: Workspace, owner: str) -> bool:
    """Whether the process that claimed the job still stands by it."""
    return locks.is_held(workspace.locks_folder / owner)


def advance(workspace: Workspace, owner: str, progress: float) -> bool:
    """False once the job has been cancelled, taken over or deleted."""
    return workspace.write("UPDATE jobs SET progress = ? WHERE owner = ? AND state = ?", progress, owner, RUNNING) > 0


def release(workspace: Workspace, owner: str) -> None:
    workspace.write("DELETE FROM jobs WHERE owner = ? AND state = ?", owner, RUNNING)


def fail(workspace: Workspace, owner: str, error: str) -> None:
    workspace.write("UPDATE jobs SET state = ?, error = ? WHERE owner = ? AND state = ?", FAILED, error, owner, RUNNING)


def cancel(workspace: Workspace, key: str) -> None:
    workspace.write("UPDATE jobs SET state = ? WHERE key = ? AND state = ?", CANCELLED, key, RUNNING)


def forget(workspace: Workspace, key: str) -> None:
    """Lets a job that failed or was cancelled start again."""
    workspace.write("DELETE FROM jobs WHERE key = ? AND state != ?", key, RUNNING)


def forget_mishaps(workspace: Workspace) -> None:
    """Gives every job that failed or died a fresh start. Those that the analyst cancelled stay so."""
    for row in workspace.read("SELECT owner FROM jobs WHERE state != ?", CANCELLED):
        if not is_owned(workspace, row["owner"]):
            workspace.write("DELETE FROM jobs WHERE owner = ?", row["owner"])


def _enter(workspace: Workspace, dataset_id: str, key: str, title: str, retry: bool, owner: str) -> bool:
    with workspace.transaction() as connection:
        job = _find(workspace, connection, key)
        if not _may_start(job, retry):
            return False
        starts = job.starts if job and not retry else 0
        if starts >= _MOST_STARTS:
            connection.execute("UPDATE jobs SET state = ?, error = ? WHERE key = ?", (FAILED, _KEEPS_DYING, key))
            return False
        connection.execute(
            "INSERT OR REPLACE INTO jobs (key, dataset, title, state, owner, starts) VALUES (?,?,?,?,?,?)",
            (key, dataset_id, title, RUNNING, owner, starts + 1),
        )
        return True


def _may_start(job: Job | None, retry: bool) -> bool:
    return job is None or (not job.alive and (retry or job.state == RUNNING))


def _find(workspace: Workspace, connection: sqlite3.Connection, key: str) -> Job | None:
    rows = connection.execute("SELECT * FROM jobs WHERE key = ?", (key,)).fetchall()
    return _job(workspace, rows[0]) if rows else None


def _job(workspace: Workspace, row: sqlite3.Row) -> Job:
    running = row["state"] == RUNNING and is_owned(workspace, row["owner"])
    return Job(row["key"], row["title"], row["state"], row["progress"], row["error"], row["starts"], running)
