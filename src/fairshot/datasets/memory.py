"""What is too quick to store and too slow to work out on every click, kept for as long as the process has room."""

import contextlib
import dataclasses
import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import cachetools
import pandas as pd

from fairshot.datasets.dataset import Dataset

T = TypeVar("T")
_MOST_BYTES, _LEAST_BYTES = 300 * 2**20, 2**20


def recall(dataset: Dataset, key: Hashable, make: Callable[[], T]) -> T:
    """`key` must name the work, and all that it depends on beside the dataset's version."""
    key = (dataset.id, dataset.version, key)
    with _lock:
        value = _held.get(key)
    if value is None:
        value = make()
        with _lock, contextlib.suppress(ValueError):  # too large to keep
            _held[key] = value
    return cast(T, _callers_own(value))


def remembered(work: Callable[[Dataset], T]) -> Callable[[Dataset], T]:
    """For work that depends on the dataset's tables alone."""

    @functools.wraps(work)
    def recalled(dataset: Dataset) -> T:
        return recall(dataset, work, lambda: work(dataset))

    return recalled


def _frames(value: Any) -> dict[str, pd.DataFrame]:
    fields = vars(value) if dataclasses.is_dataclass(value) else {}
    return {name: field for name, field in fields.items() if isinstance(field, pd.DataFrame)}


def _callers_own(value: Any) -> Any:
    """Changing a frame then changes only the caller's copy."""
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.copy(deep=False)
    if frames := _frames(value):
        return dataclasses.replace(value, **{name: frame.copy(deep=False) for name, frame in frames.items()})
    return value


def _bytes(value: Any) -> int:
    frames = [value] if isinstance(value, pd.DataFrame) else _frames(value).values()
    return max(sum(int(frame.memory_usage().sum()) for frame in frames), _LEAST_BYTES)


_held: cachetools.LRUCache[Hashable, Any] = cachetools.LRUCache(_MOST_BYTES, _bytes)
_lock = threading.Lock()
