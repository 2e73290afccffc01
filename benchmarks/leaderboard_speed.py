"""The StatsBomb zips to a leaderboard, start-up and unzipping included, against `json.loads` alone on their files."""

import json
import statistics
import zipfile
from collections.abc import Iterator
from functools import partial

from benchmarks import costs
from benchmarks.measured import Measured, within
from benchmarks.real_data import STATSBOMB

ROUNDS = 3


def bare_parsing_s() -> float:
    spent = 0.0
    for path in STATSBOMB:
        with zipfile.ZipFile(path) as archive:
            spent += sum(costs.seconds(partial(json.loads, archive.read(name))) for name in archive.namelist())
    return spent


def measure() -> Iterator[Measured]:
    rounds = [(costs.of_python("-m", "fairshot", "leaderboard", *STATSBOMB), bare_parsing_s()) for _ in range(ROUNDS)]
    ours, bare = statistics.median(cost.seconds for cost, _ in rounds), statistics.median(bare for _, bare in rounds)
    what = "A season's zips to a leaderboard"
    yield Measured(
        f"{what}: time", "json.loads alone", ours / bare, at_most=0.5, detail=f"{ours:.1f} against {bare:.1f} s"
    )
    yield within(what, max(cost.peak_bytes for cost, _ in rounds), 1.5)
