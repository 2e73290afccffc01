"""Valuing every action of the StatsBomb season against importing its files, and the command's peak memory."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks import costs
from benchmarks.measured import Measured, within
from benchmarks.real_data import STATSBOMB, dataset_of
from fairshot.features.action_values.analysis.action_values import METHODS, valued


def measure() -> Iterator[Measured]:
    start = time.perf_counter()
    with dataset_of(STATSBOMB) as dataset:
        importing = time.perf_counter() - start
        for key, target in (("xt", 1), ("vaep", None)):
            spent = costs.seconds(partial(valued, dataset, key))
            what, detail = f"{METHODS[key].label} of a season: time", f"{spent:.1f} against {importing:.1f} s"
            yield Measured(what, "importing it", spent / importing, at_most=target, detail=detail)
    command = costs.of_python("-m", "fairshot", "values", *STATSBOMB, "--method", "vaep")
    yield within("A season's zips to VAEP", command.peak_bytes, 2)
