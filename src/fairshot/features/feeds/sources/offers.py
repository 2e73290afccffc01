"""What a source has for a feed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

NOT_READY = "not ready: "  # before the stamp of what was offered, and could not be had yet


@dataclass(frozen=True)
class Offer:
    name: str  # of its upload
    stamp: str
    fetch: Callable[[Path], Path | None]  # its file, for which it is given a free name. None if it is not ready


@dataclass(frozen=True)
class Listing:
    offers: list[Offer]  # the oldest first
    changed: set[str] = field(default_factory=set)  # names that are to be fetched again, whatever their stamps
