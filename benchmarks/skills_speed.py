"""The passing leaderboard of the StatsBomb season against importing its files, and the command's peak memory."""

import time
from collections.abc import Iterator

import fairshot
from benchmarks import costs
from benchmarks.measured import Measured, within
from benchmarks.real_data import STATSBOMB, dataset_of


def measure() -> Iterator[Measured]:
    start = time.perf_counter()
    with dataset_of(STATSBOMB) as dataset:
        importing = time.perf_counter() - start
        spent = costs.seconds(lambda: fairshot.skills(dataset))
    detail = f"{spent:.1f} against {importing:.1f} s"
    yield Measured("A season's passing leaderboard: time", "importing it", spent / importing, at_most=1, detail=detail)
    yield within("A season's zips to it", costs.of_python("-m", "fairshot", "skills", *STATSBOMB).peak_bytes, 2)
