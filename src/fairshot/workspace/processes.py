"""Starting a module of Fairshot in a process of its own, and ending it. This imports nothing heavy."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path


def start(module: str, *arguments: str, stdin: int) -> "subprocess.Popen[bytes]":
    """A plain interpreter, since multiprocessing would run Streamlit's current page again as the main module."""
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]  # the package need not be installed
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, stdin=stdin, env=environment, start_new_session=True)


def stop_group(leader: int) -> None:
    """Ends a worker and the processes that it started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGTERM)
