"""The time and memory that a piece of work takes."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import psutil

_SAMPLE_EVERY_S = 0.02


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int  # of the sum over the process and all its workers


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def cpu_seconds(work: Callable[[], object]) -> float:
    """Summed over this process's threads, so it is what one core would take."""
    return seconds(work, time.process_time)


def family_cpu_s() -> float:
    """A clock of this process and of the workers that it has ended. Windows does not count the workers."""
    return time.process_time() + os.times().children_user + os.times().children_system


def of_python(*arguments: object, env: Mapping[str, str] | None = None) -> Cost:
    """A new interpreter, from its start to its exit."""
    start, peak = time.perf_counter(), 0
    command = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, env=env)
    while command.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in (command, *command.children(recursive=True))))
        time.sleep(_SAMPLE_EVERY_S)
    if command.returncode:
        raise SystemExit(f"This failed: python {' '.join(map(str, arguments))}")
    return Cost(time.perf_counter() - start, peak)
