"""StatsBomb's files to all the canonical tables, against kloppy and against bare JSON parsing, on one core.

All get the same bytes from memory, and take turns so that a busy moment slows them alike. Fairshot's time includes
recognising each file, converting coordinates, the match file, joining the matches, the contracts, and a data frame of
every table. kloppy's ends at its own objects, with no data frame. The heap is cleared between turns.
"""

import gc
import io
import json
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import pandas as pd
from kloppy import statsbomb

from benchmarks import real_data
from benchmarks.costs import cpu_seconds
from benchmarks.measured import Measured
from fairshot.ingest import assemble, formats, parts
from fairshot.ingest.reading import Reading

TARGET = 25
MATCHES_A_TURN = 20  # as in a part of an import


def tables_of(readings: Mapping[str, Reading]) -> dict[str, pd.DataFrame]:
    stacked = parts.stacked(readings)
    actions = stacked.pop("actions").to_pandas()
    read = {name: table.combine_chunks().to_pandas() for name, table in stacked.items()}
    read["files"] = pd.DataFrame({"source": list(readings), "file": list(readings), "batch": 0})
    return assemble.assemble(read, {}) | {"actions": actions}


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


def measure() -> Iterator[Measured]:
    with zipfile.ZipFile(real_data.STATSBOMB[0]) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name.endswith(".json")}
    matches = [(name, name.replace("/events/", "/lineups/")) for name in files if "/events/" in name]
    readings: dict[str, Reading] = {}

    def read(*names: str) -> None:
        readings.update((name, formats.read_file(files[name], name)) for name in names)

    # Once untimed, so that neither pays for importing a library.
    read(*matches[0])
    tables_of(readings)
    by_kloppy(files[matches[0][0]], files[matches[0][1]])

    ours, spent = (
        cpu_seconds(partial(read, *(name for name in files if "/matches/" in name))),
        dict.fromkeys(OTHERS, 0.0),
    )
    for start in range(0, len(matches), MATCHES_A_TURN):
        turn = matches[start : start + MATCHES_A_TURN]
        gc.collect()
        ours += cpu_seconds(partial(read, *(name for both in turn for name in both)))
        for other, (load, _) in OTHERS.items():
            gc.collect()
            spent[other] += sum(cpu_seconds(partial(load, files[events], files[lineups])) for events, lineups in turn)
    gc.collect()
    built: dict[str, pd.DataFrame] = {}
    ours += cpu_seconds(lambda: built.update(tables_of(readings)))
    if len(built["matches"]) != len(matches):
        raise SystemExit("Fairshot did not read every match.")

    what = f"Reading {len(matches)} StatsBomb matches, times as fast"
    for other, (_, target) in OTHERS.items():
        each = f"{1000 * ours / len(matches):.1f} against {1000 * spent[other] / len(matches):.1f} ms a match"
        yield Measured(what, other, spent[other] / ours, at_least=target, detail=each)
