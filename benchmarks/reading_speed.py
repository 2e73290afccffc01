"""StatsBomb's files to all the canonical tables, against kloppy and against bare JSON parsing, on one core.

All get the same bytes from memory, each in a new process, as an import does. kloppy's time ends at its own objects
for a match. Fairshot's is taken twice: at each match's canonical tables, and once the matches are also joined, checked
and made into data frames.
"""

import gc
import io
import itertools
import json
import multiprocessing
import statistics
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pandas as pd
from kloppy import statsbomb

from benchmarks import real_data
from benchmarks.costs import cpu_seconds
from benchmarks.measured import Measured
from fairshot.ingest import formats, parts
from fairshot.ingest.assembly import assemble
from fairshot.ingest.reading import Reading

TARGET = 25
TURNS = 3  # so that a busy moment slows all alike


def tables_of(readings: Mapping[str, Reading]) -> dict[str, pd.DataFrame]:
    stacked = parts.stacked(readings)
    actions = stacked.pop("actions").to_pandas()
    read = {name: table.combine_chunks().to_pandas() for name, table in stacked.items()}
    read["files"] = pd.DataFrame({"source": list(readings), "sha256": "", "file": list(readings), "batch": 0})
    return assemble.assemble(read, assemble.Edits()) | {"actions": actions}


def by_kloppy(events: bytes, lineups: bytes, coordinates: str | None = None) -> None:
    with warnings.catch_warnings(action="ignore"):
        statsbomb.load(io.BytesIO(events), io.BytesIO(lineups), coordinates=coordinates)


def by_json(events: bytes, lineups: bytes) -> None:
    """With the garbage collector paused, or it would take most of the time."""
    gc.disable()
    try:
        json.loads(events)
        json.loads(lineups)
    finally:
        gc.enable()


# Each with its target. Like Fairshot, kloppy converts coordinates unless it is told not to.
OTHERS: dict[str, tuple[Callable[[bytes, bytes], None], float | None]] = {
    "kloppy": (by_kloppy, TARGET),
    "kloppy, coordinates unconverted": (partial(by_kloppy, coordinates="statsbomb"), None),
    "json.loads alone": (by_json, None),
}


def _files() -> tuple[dict[str, bytes], list[tuple[str, str]]]:
    """And the names of each match's events and line-ups."""
    with zipfile.ZipFile(real_data.STATSBOMB[0]) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name.endswith(".json")}
    return files, [(name, name.replace("/events/", "/lineups/")) for name in files if "/events/" in name]


def ours_ms() -> tuple[float, float]:
    """A match, to read and to join. One is read untimed first, here and below, so that nobody pays for an import."""
    files, matches = _files()
    tables_of({name: formats.read_file(files[name], name) for name in matches[0]})
    every = [*itertools.chain(*matches), *(name for name in files if "/matches/" in name)]
    readings: dict[str, Reading] = {}
    built: dict[str, pd.DataFrame] = {}
    read = cpu_seconds(lambda: readings.update((name, formats.read_file(files[name], name)) for name in every))
    joined = cpu_seconds(lambda: built.update(tables_of(readings)))
    if len(built["matches"]) != len(matches):
        raise SystemExit("Fairshot did not read every match.")
    return 1000 * read / len(matches), 1000 * joined / len(matches)


def theirs_ms(other: str, turn: int) -> float:
    """A match, on this turn's share of them."""
    (files, matches), (load, _) = _files(), OTHERS[other]
    first, *timed = (
        partial(load, files[events], files[lineups]) for events, lineups in [matches[0], *matches[turn::TURNS]]
    )
    first()
    return 1000 * statistics.mean(map(cpu_seconds, timed))


def measure() -> Iterator[Measured]:
    ours, theirs = [], {other: list[float]() for other in OTHERS}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for turn in range(TURNS):
            ours.append(fresh.submit(ours_ms).result())
            for other, times in theirs.items():
                times.append(fresh.submit(theirs_ms, other, turn).result())
    read, joined = map(statistics.mean, zip(*ours, strict=True))
    for what, own in (("read", read), ("read, joined and checked", read + joined)):
        for other, times in theirs.items():
            each = f"{own:.1f} against {statistics.mean(times):.1f} ms a match"
            title = f"{len(_files()[1])} StatsBomb matches {what}, times as fast"
            yield Measured(title, other, statistics.mean(times) / own, at_least=OTHERS[other][1], detail=each)
