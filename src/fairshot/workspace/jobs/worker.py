"""The process that does one job for the app. Its parent hands it the task through a pipe."""

import os
import pickle
import sys
import threading
import time

from fairshot.errors import is_foreseen
from fairshot.workspace import Workspace, processes
from fairshot.workspace.jobs import board
from fairshot.workspace.jobs.runner import Runner

_LOOK_EVERY_S = 0.25


def _end_with_the_app(workspace: Workspace, owner: str) -> None:
    """Otherwise the work would run on unseen, beside that of whoever takes the job over."""
    while board.is_owned(workspace, owner):
        time.sleep(_LOOK_EVERY_S)
    processes.stop_group(os.getpid())
    os._exit(1)


def main() -> None:
    try:
        workspace, task, owner = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):  # the app was stopped before it had handed the task over
        return
    threading.Thread(target=_end_with_the_app, args=(workspace, owner), daemon=True).start()
    try:
        Runner(workspace).execute(task, owner)
    except Exception as error:
        if not is_foreseen(error):  # its message is in the job's row, and only a fault of our own goes to the log too
            raise


if __name__ == "__main__":
    main()
