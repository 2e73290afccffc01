"""Everything on the Reliability page against fitting xG, on the same data and with the libraries already loaded."""

import time
from collections.abc import Callable
from functools import partial

import lightgbm  # noqa: F401

from benchmarks.real_data import STATSBOMB, UNDERSTAT, dataset_of
from fairshot.analysis import kpis, xg
from fairshot.analysis.reliability import reliability
from fairshot.tables import Has


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    for name, files in (("Understat", UNDERSTAT), ("StatsBomb", STATSBOMB)):
        with dataset_of(files) as dataset:
            fitting = seconds(partial(xg.scored, dataset))
            if Has.ALL_EVENTS in dataset.has:
                counting = seconds(partial(kpis.kpis, dataset, kpis.KpiSettings("player")))
                print(
                    f"{name}: the players' KPIs, which it shares with the KPIs page, take {counting / fitting:.1f} fits"
                )
            ratio = seconds(partial(reliability, dataset)) / fitting
            print(f"{name}: reliability takes {ratio:.1f} fits of {fitting:.1f} s (target: at most 3)")
