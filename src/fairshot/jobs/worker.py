"""The process that does one job for the app. Its parent hands it the task through a pipe."""

import contextlib
import pickle
import sys

from fairshot.errors import FairshotError
from fairshot.jobs.runner import Runner

if __name__ == "__main__":
    workspace, task, owner = pickle.load(sys.stdin.buffer)
    with contextlib.suppress(FairshotError):  # its message is in the job's row; anything else goes to the log too
        Runner(workspace).execute(task, owner)
