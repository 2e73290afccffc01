"""Work for the job tests, in a module that a spawned process can import."""

import os
import time

from fairshot.errors import FairshotError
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
