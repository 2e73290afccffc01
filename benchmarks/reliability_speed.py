"""Everything on the Reliability page against fitting xG, on the same data and with the libraries already loaded."""

from collections.abc import Iterator
from functools import partial

import lightgbm  # noqa: F401

from benchmarks.costs import seconds
from benchmarks.measured import Measured
from benchmarks.real_data import STATSBOMB, UNDERSTAT, dataset_of
from fairshot.features.kpis.analysis import kpis
from fairshot.features.trust.analysis.reliability import reliability
from fairshot.features.xg.analysis import xg
from fairshot.needs import Has


def measure() -> Iterator[Measured]:
    for name, files in (("Understat", UNDERSTAT), ("StatsBomb", STATSBOMB)):
        with dataset_of(files) as dataset:
            fitting = seconds(partial(xg.scored, dataset))
            if Has.ALL_EVENTS in dataset.has:  # the KPIs page shares these
                spent = seconds(partial(kpis.kpis, dataset, kpis.KpiSettings("player")))
                yield _in_fits(f"Players' KPIs on {name}", spent, fitting)
            yield _in_fits(f"Reliability on {name}", seconds(partial(reliability, dataset)), fitting, at_most=3)


def _in_fits(what: str, spent_s: float, fitting_s: float, at_most: float | None = None) -> Measured:
    detail = f"{spent_s:.1f} against {fitting_s:.1f} s"
    return Measured(f"{what}: time", "fitting xG", spent_s / fitting_s, at_most=at_most, detail=detail)
