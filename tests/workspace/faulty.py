"""Runs commands of the real product, each in a process of its own that is killed or runs out of disk.

Each is forked from this one, which has imported everything, so that a test can afford dozens.
"""

import contextlib
import errno
import gc
import importlib
import io
import json
import os
import signal
import subprocess
import sys
import traceback
from pathlib import Path

_WRITES = ("os.mkdir", "os.rename", "os.link", "os.remove", "os.rmdir")


@contextlib.contextmanager
def server():
    """Gives `run(home, *argv, kill_at=, full_at=, largest_file=)`, whose answer has status, out, err and steps."""
    command = [sys.executable, "-m", "tests.workspace.faulty"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes) as process:

        def run(home, *argv, **fault):
            print(json.dumps({"home": str(home), "argv": list(map(str, argv))} | fault), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


def _run(home, argv, kill_at=None, full_at=None, largest_file=None):
    """A step is anything that changes the workspace: a file opened to be written, a rename, a commit."""
    import resource

    from fairshot.shell import cli
    from fairshot.workspace import connections

    steps, connect = [], connections.connect

    def step(what, takes_room):
        steps.append(what)
        if len(steps) == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)
        if takes_room and full_at is not None and len(steps) >= full_at:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def audit(event, arguments):
        writes = event in _WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and str(arguments[0]).startswith(home):
            step(f"{event} {arguments[0]}", event in ("open", "os.mkdir") and not Path(arguments[0]).exists())

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda sql: sql == "COMMIT" and step(sql, False))
        return connection

    connections.connect = traced
    sys.addaudithook(audit)
    if largest_file is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    os.environ["FAIRSHOT_HOME"] = home
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            status = cli.main(argv)
        except Exception:
            status = traceback.format_exc()
    connections.close()
    return {"status": status, "out": out.getvalue(), "err": err.getvalue(), "steps": steps}


if __name__ == "__main__":
    for module in (
        "shell.command_line",
        "features.data.commands",
        "features.finishing.commands",
        "ingest.assembly.assemble",
    ):
        importlib.import_module(f"fairshot.{module}")
    gc.freeze()  # or each child copies every page that the collector visits
    for line in sys.stdin:
        if child := os.fork():
            if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
                print(json.dumps({"status": status}), flush=True)
        else:
            print(json.dumps(_run(**json.loads(line))), flush=True)
            os._exit(0)
