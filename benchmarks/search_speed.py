"""A recruitment search and its view on 30,000 simulated player-seasons, against the same on 1,000."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import costs, real_data
from benchmarks.measured import Measured
from fairshot.datasets.dataset import Dataset
from fairshot.features.recruitment.analysis import search
from fairshot.features.recruitment.views import search as views
from tests.careers import as_file, careers

_SEASONS = 5


def searching(dataset: Dataset, least_minutes: int) -> None:
    market = search.market(dataset, search.Destination("Home League", "Home A"))
    views.search(
        search.search(market, search.Need(weights=market.usual_weights("Defender"), least_minutes=least_minutes))
    )


def first_and_later_s(player_seasons: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "players.csv")).write_bytes(as_file(careers(player_seasons // _SEASONS, _SEASONS)))
        with real_data.dataset_of([path]) as dataset:
            first, *later = (costs.cpu_seconds(partial(searching, dataset, least)) for least in range(100, 900, 100))
    return first, statistics.median(later)


def measure() -> Iterator[Measured]:
    (_, small_s), (first_s, large_s) = map(first_and_later_s, (1_000, 30_000))
    detail = f"{large_s:.2f} CPU s, and {first_s:.1f} for the first"
    yield Measured("A search of 30,000 player-seasons: time", "1,000", large_s / small_s, at_most=2, detail=detail)
