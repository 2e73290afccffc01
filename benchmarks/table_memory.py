"""The peak memory of `fairshot residual` on the 233,110 NBA shots, for each of their two outcomes."""

from collections.abc import Iterator

from benchmarks import costs
from benchmarks.measured import Measured, within
from benchmarks.real_data import TABLES


def measure() -> Iterator[Measured]:
    for outcome in ("score_value", "scoring_ind"):
        options = (TABLES / "nba-shots.parquet", "--outcome", outcome, "--actor", "player")
        yield within(f"NBA shots, {outcome}", costs.of_python("-m", "fairshot", "residual", *options).peak_bytes, 1.5)
