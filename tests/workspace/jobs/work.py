"""Work for the job tests, in a module that a spawned process can import."""

import contextlib
import os
import time
from functools import partial
from pathlib import Path

from fairshot.errors import FairshotError
from fairshot.workspace import Workspace
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner, Task, Unfinished
from fairshot.workspace.results import Output


def until_released(folder, runner):
    """Notes its process, then waits for a file called `go`."""
    with (folder / "starts").open("a") as starts:
        print(os.getpid(), file=starts)
    for _ in range(1200):
        if (folder / "go").exists():
            return Output(facts={"pid": os.getpid()})
        runner.report(0.5)
        time.sleep(0.05)
    raise TimeoutError


def failing(runner):
    raise FairshotError("No goals.")


def adding(given, runner):
    return Output(facts={"sum": int(given.table("rows")["n"].sum())})


def without_a_word(folder, runner=None):
    """Notes its process, and then never asks whether it is still wanted."""
    with (folder / "starts").open("a") as starts:
        print(os.getpid(), file=starts)
    time.sleep(120)


def as_the_app(folder, dataset_id):
    task = Task(dataset_id, "key", "Waiting", partial(without_a_word, Path(folder)))
    with contextlib.suppress(Unfinished):
        Runner(Workspace.open(), in_background=True).get(task)
    time.sleep(120)


def as_an_import(folder):
    from fairshot.ingest import workers

    workers.joblib.cpu_count = lambda: 2
    with scratch.folder(Path(folder)), workers.pool(2) as pool:
        list(pool.map(without_a_word, [Path(folder)] * 2))
