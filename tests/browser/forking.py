"""Python processes that start with the libraries imported, which is most of what a server or a job takes to start.

One process imports them and forks for each command. Fairshot's own modules are imported afresh by every fork.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from pathlib import Path

LIBRARIES = """lightgbm matplotlib.backends.backend_agg mplsoccer pandas pyarrow.compute
pyarrow.parquet scipy.stats sklearn.linear_model sklearn.neighbors streamlit.web.cli uvicorn""".split()  # noqa: SIM905


class Forked:
    """As much of `subprocess.Popen` as the tests and the app's jobs use, for a command of the form `python -m`."""

    def __init__(self, parent, command, env, stdout=None, stderr=None, cwd=".", start_new_session=False, **_):
        self.returncode, self._line = None, socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._line.connect(parent)
        theirs, ours = os.pipe()
        self._stdin = os.fdopen(ours, "wb")
        arguments = command[command.index("-m") + 1 :]
        request = json.dumps([arguments, env, str(Path(cwd).resolve()), start_new_session]).encode()
        socket.send_fds(
            self._line, [request], [theirs, stdout.fileno() if stdout else 1, stderr.fileno() if stderr else 2]
        )
        os.close(theirs)
        self.pid = int(self._line.recv(32))

    def wait(self, timeout=None):
        if self.returncode is None:
            if not wait([self._line], timeout):
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            self.returncode = int(self._line.recv(32) or 1)
            self._line.close()
            self._stdin.close()
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def communicate(self, message):
        with suppress(BrokenPipeError), self._stdin:
            self._stdin.write(message)
        self.wait()

    def terminate(self, how=signal.SIGTERM):
        if self.poll() is None:
            os.kill(self.pid, how)

    def kill(self):
        self.terminate(signal.SIGKILL)


@contextmanager
def parent():
    """The address of a process to fork from. It ends when its input does, so it cannot outlive the tests."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as door:
        door.bind(f"{folder}/door")
        door.listen()
        command = [sys.executable, "-P", __file__, str(door.fileno())]
        with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[door.fileno()]):
            door.close()
            yield f"{folder}/door"


def _serve(door):
    sys.dont_write_bytecode = False  # or every fork compiles Fairshot again
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in wait([door, sys.stdin]):
        with door.accept()[0] as line:
            if not os.fork():
                address = door.getsockname()
                door.close()
                _run(line, address)
                return


def _run(line, address):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    request, streams, *_ = socket.recv_fds(line, 1 << 20, 3)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.argv, environment, folder, new_session = json.loads(request)
    if new_session:
        os.setsid()
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    line.send(b"%d" % os.getpid())

    class Popen(subprocess.Popen):
        def __new__(cls, args, *more, **how):
            is_job = args[:3] == [sys.executable, "-P", "-m"]
            return Forked(address, args, **how) if is_job else super().__new__(cls)

    subprocess.Popen = Popen
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    with suppress(BrokenPipeError):
        line.send(b"0")


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
