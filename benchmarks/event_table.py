"""A season of StatsBomb's events as one CSV in statsbombpy's layout, against the same season as JSON."""

import csv
import os
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from unittest import mock

import msgspec

from benchmarks import costs, real_data
from benchmarks.measured import Measured, within

_WITH_IDS = ("team", "player", "possession_team", "pass_recipient", "substitution_replacement")


def _rows() -> Iterator[dict[str, Any]]:
    for path in real_data.STATSBOMB:
        with zipfile.ZipFile(path) as archive:
            for name in (name for name in archive.namelist() if "/events/" in name):
                for event in msgspec.json.decode(archive.read(name)):
                    kind = (
                        event["type"]["name"].lower().replace("goal keeper", "goalkeeper").replace(" ", "_").strip("*")
                    )
                    event.update((f"{kind}_{key}", value) for key, value in event.pop(kind, {}).items())
                    named = {key: it["name"] for key, it in event.items() if isinstance(it, dict) and "name" in it}
                    ids = {f"{key}_id": event[key]["id"] for key in _WITH_IDS if key in named}
                    yield event | named | ids | {"match_id": PurePosixPath(name).stem}


def write_season(file: Path) -> None:
    headings = sorted({heading for row in _rows() for heading in row})
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, headings)
        writer.writeheader()
        writer.writerows(_rows())


def _reading(*files: Path) -> tuple[float, int]:
    """CPU seconds on one core, or by the clock on Windows; and peak memory."""
    start_s = costs.family_cpu_s() - time.process_time()
    with mock.patch.dict(os.environ, LOKY_MAX_CPU_COUNT="1"):
        cost = costs.of_python("-m", "fairshot", "matches", *files)
    return costs.family_cpu_s() - time.process_time() - start_s or cost.seconds, cost.peak_bytes


def measure() -> Iterator[Measured]:
    with tempfile.TemporaryDirectory() as folder:
        write_season(file := Path(folder, "season.csv"))
        yield from compared(file)


def compared(file: Path) -> Iterator[Measured]:
    (table_s, peak_bytes), (json_s, _) = _reading(file), _reading(*real_data.STATSBOMB)
    what, each = f"A season as a CSV of {file.stat().st_size / 1e6:.0f} MB", f"{table_s:.1f} against {json_s:.1f} s"
    yield Measured(f"{what}: CPU time", "its JSON", table_s / json_s, at_most=2, detail=each)
    yield within(what, peak_bytes, 1.5)
