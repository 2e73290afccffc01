"""Wyscout's and WhoScored's files to the canonical tables, against kloppy, on one core.

kloppy does not read WhoScored, so it is given the same Opta events as Stats Perform's feeds. Each reader takes the
matches a few at a time in turn, so that a busy moment slows both alike.
"""

import gc
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from kloppy import statsperform, wyscout

from benchmarks import real_data
from benchmarks.action_counts import as_stats_perform, by_kloppy
from benchmarks.costs import cpu_seconds
from benchmarks.measured import Measured
from fairshot.ingest import formats

TARGET = 10
MATCHES, AT_A_TIME = 30, 10


def _compared(provider: str, path: Path, folder: str, theirs: Callable[[bytes], Callable[[], object]]) -> Measured:
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in sorted(archive.namelist()) if name.startswith(folder)}
    readers = [(partial(formats.read_file, files[name], name), theirs(files[name])) for name in list(files)[:MATCHES]]
    for warm_up in readers[0]:
        warm_up()
    spent_s = [0.0, 0.0]
    for start in range(0, MATCHES, AT_A_TIME):
        for who in (0, 1):
            gc.collect()  # or one would pay for the other's garbage
            spent_s[who] += sum(cpu_seconds(pair[who]) for pair in readers[start : start + AT_A_TIME])
    ours_ms, theirs_ms = (1000 * seconds / MATCHES for seconds in spent_s)
    what, each = (
        f"{MATCHES} {provider} matches read, times as fast",
        f"{ours_ms:.1f} against {theirs_ms:.1f} ms a match",
    )
    return Measured(what, "kloppy", theirs_ms / ours_ms, at_least=TARGET, detail=each)


def measure() -> Iterator[Measured]:
    yield _compared(
        "Wyscout", real_data.WYSCOUT, "events/", lambda it: partial(by_kloppy, wyscout.load, it, data_version="V2")
    )
    yield _compared(
        "WhoScored",
        real_data.WHOSCORED,
        "",
        lambda it: partial(by_kloppy, statsperform.load_event, *as_stats_perform(it)),
    )
