"""One row of the table that `python -m benchmarks` prints."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measured:
    """`ratio` compares two things that were measured in the same run. Its target is `at_least` or `at_most`."""

    what: str
    against: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""  # the figures behind the ratio, which hold for this machine alone

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f"at least {self.at_least:,g}"
        return "" if self.at_most is None else f"at most {self.at_most:,g}"

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and not self.ratio >= self.at_least
        return too_low or (self.at_most is not None and not self.ratio <= self.at_most)


def within(what: str, peak_bytes: int, limit_gb: float) -> Measured:
    """Memory as a share of its limit."""
    used = peak_bytes / 1e9
    return Measured(f"{what}: peak memory", f"{limit_gb:g} GB", used / limit_gb, at_most=1, detail=f"{used:.2f} GB")
