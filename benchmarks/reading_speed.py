"""StatsBomb's files to all the canonical tables, against kloppy and against bare JSON parsing, on one core.

All three get the same bytes from memory, and take turns so that a busy moment slows them alike. Fairshot's time
includes recognising each file, the match file, joining the matches, the contracts, and data frames of every table.
kloppy's ends at its own objects, with no data frame, and keeps StatsBomb's coordinates, which saves it a pass.
"""

import io
import json
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
import pyarrow as pa
from kloppy import statsbomb

from benchmarks import real_data
from benchmarks.costs import cpu_seconds
from benchmarks.measured import Measured
from fairshot.ingest import assemble, formats, parts
from fairshot.ingest.reading import Reading

TARGET = 25


def tables_of(readings: Mapping[str, Reading]) -> dict[str, pd.DataFrame]:
    found = {name: [columns.empty_table()] for name, columns in parts.SCHEMAS.items()}
    for path, reading in readings.items():
        for name, table in reading.tables.items():
            found[name].append(table.append_column("source", pa.repeat(path, len(table))))
    read = {name: pa.concat_tables(pieces).to_pandas() for name, pieces in found.items()}
    read["files"] = pd.DataFrame({"source": list(readings), "file": list(readings), "batch": 0})
    actions = read.pop("actions")
    return assemble.assemble(read, {}) | {"actions": actions}


def kloppy_load(events: bytes, lineups: bytes) -> None:
    with warnings.catch_warnings(action="ignore"):
        statsbomb.load(io.BytesIO(events), io.BytesIO(lineups), coordinates="statsbomb")


def measure() -> Iterator[Measured]:
    with zipfile.ZipFile(real_data.STATSBOMB[0]) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name.endswith(".json")}
    matches = [(name, name.replace("/events/", "/lineups/")) for name in files if "/events/" in name]
    readings: dict[str, Reading] = {}

    def read(*names: str) -> None:
        readings.update((name, formats.read_file(files[name], name)) for name in names)

    def parse(*names: str) -> None:
        for name in names:
            json.loads(files[name])

    # Once untimed, so that neither pays for importing a library.
    read(*matches[0])
    tables_of(readings)
    kloppy_load(*map(files.__getitem__, matches[0]))

    ours, theirs, bare = cpu_seconds(partial(read, *(name for name in files if "/matches/" in name))), 0.0, 0.0
    for both in matches:
        ours += cpu_seconds(partial(read, *both))
        theirs += cpu_seconds(partial(kloppy_load, *map(files.__getitem__, both)))
        bare += cpu_seconds(partial(parse, *both))
    built: dict[str, pd.DataFrame] = {}
    ours += cpu_seconds(lambda: built.update(tables_of(readings)))
    if len(built["matches"]) != len(matches):
        raise SystemExit("Fairshot did not read every match.")

    what = f"Reading {len(matches)} StatsBomb matches, times as fast"
    for name, spent, target in (("kloppy", theirs, TARGET), ("json.loads alone", bare, None)):
        each = f"{1000 * ours / len(matches):.1f} against {1000 * spent / len(matches):.1f} ms a match"
        yield Measured(what, name, spent / ours, at_least=target, detail=each)
