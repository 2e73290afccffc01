"""Fitting several models at once, without memory growing with the number of cores."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import joblib

Item = TypeVar("Item")
Fitted = TypeVar("Fitted")

_MOST_ROWS_IN_MEMORY = 900_000  # each fit holds its own design matrix, at a kilobyte or two a row


def side_by_side(fit: Callable[[Item], Fitted], items: Iterable[Item], rows: int) -> Iterator[Fitted]:
    """In the order of `items`, each of which is fitted on about so many `rows`."""
    threads = max(1, min(joblib.cpu_count(), _MOST_ROWS_IN_MEMORY // max(rows, 1)))
    yield from joblib.Parallel(threads, prefer="threads", return_as="generator")(map(joblib.delayed(fit), items))
