"""Stored results: Parquet tables and a few facts, in a folder that is named by their key.

Any of them may be damaged or pruned at any moment. Then it is computed again, and nothing else comes of it.
"""

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import cachetools
import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from fairshot.errors import StorageFault
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.disk import files, seals

NOTE_USE_EVERY_S = 600
_MANIFEST = "result.json"
_MOST_TRIES = 3
_LEAST_ROWS_TOGETHER, _MOST_ROW_GROUPS = 32_768, 32  # `rows` reads whole groups, and only those that it needs
_MOST_BYTES, _LEAST_BYTES = 2**30, 2**18  # of the tables that are kept in memory: all together, and as each counts
_FEW_CELLS = 4_000_000  # a table that is kept whole, since finding rows in it is then far quicker than reading them
T = TypeVar("T")


class Lost(StorageFault):
    """A result went while it was being read, and its reader had no way to compute it."""


@dataclass(frozen=True)
class Output:
    """What a piece of work returns, to be stored."""

    tables: Mapping[str, pd.DataFrame | pa.Table] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """A table is checked against its hash when a process first reads it, so one that nobody reads costs nothing."""

    folder: Path
    facts: dict[str, Any]
    hashes: dict[str, str] = field(repr=False)  # by table
    again: Callable[[], "Result"] | None = field(default=None, compare=False, repr=False)

    @property
    def key(self) -> str:
        return self.folder.name

    def or_else(self, again: Callable[[], "Result"]) -> "Result":
        """With the way to get it again, should it turn out to be damaged or be pruned before it is read."""
        return replace(self, again=again)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Kept in memory for the next rerun. Changing the frame changes only the caller's copy."""
        wanted = None if columns is None else tuple(columns)
        return self._through(name, lambda file, sha256: _cached(file, sha256, wanted)).copy(deep=False)

    def rows(self, name: str, column: str, values: Sequence[str]) -> pd.DataFrame:
        """Only the rows that have one of the `values` in `column`."""
        return self._through(name, lambda file, sha256: _rows(file, sha256, column, tuple(values))).copy(deep=False)

    def take(self, name: str, columns: list[str] | None, places: NDArray[np.integer]) -> pa.Table:
        """The values at these row numbers."""
        return self._through(name, lambda file, _: _taken(file, columns, places))

    def arrow(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self._through(name, lambda file, _: _read(file, columns))

    def __getstate__(self) -> dict[str, Any]:
        """The way to get it again belongs to this process."""
        return vars(self) | {"again": None}

    def _through(self, name: str, read: Callable[[Path, str], T]) -> T:
        result, file = self, self.folder / f"{name}.parquet"
        for _ in range(_MOST_TRIES):
            if files.sha256_of(file) == result.hashes[name]:
                with suppress(FileNotFoundError):
                    return read(file, result.hashes[name])
            elif (now := _stored_in(self.folder)) and now.hashes != result.hashes:
                result = now  # someone else has computed it again
                continue
            discard(self.folder)
            if self.again is None:
                break
            result = self.again()
        raise Lost(f"{self.folder} was damaged or removed while it was being read. Try again.")


class Rows:
    """A table of a stored result that is read only as far as it is used. The work wraps a data frame in one."""

    def __init__(self, source: Result | pd.DataFrame | pa.Table, name: str = "") -> None:
        self._source, self._name = source, name

    @property
    def key(self) -> str:
        return f"{self._source.key}/{self._name}"

    def read(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        return self._source.table(self._name, columns)

    def where(self, column: str, values: Iterable[str]) -> pd.DataFrame:
        return self._source.rows(self._name, column, list(values))

    def take(self, column: str, places: NDArray[np.integer]) -> pa.ChunkedArray:
        return self._source.take(self._name, [column], places)[column]

    def at(self, places: NDArray[np.integer]) -> pd.DataFrame:
        return self._source.take(self._name, None, places).to_pandas()

    def arrow(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Unlike `read`, it keeps nothing in memory."""
        return self._source.arrow(self._name, columns)

    def unstored(self) -> pd.DataFrame | pa.Table:
        return self.arrow() if self._name else self._source


def key_for(kind: str, *inputs: Any) -> str:
    return f"{kind}-{hashlib.sha256(msgspec.json.encode(inputs, order='deterministic')).hexdigest()[:24]}"


def folder_of(workspace: Workspace, dataset_id: str) -> Path:
    return workspace.dataset_folder(dataset_id) / "results"


def find(workspace: Workspace, dataset_id: str, key: str, as_use: bool = True) -> Result | None:
    """One whose manifest is damaged is thrown away. The folder's time says when it was last used, for pruning."""
    folder = folder_of(workspace, dataset_id) / key
    try:
        last_used = folder.stat().st_mtime
    except FileNotFoundError:
        return None
    if (result := _stored_in(folder)) is None:
        discard(folder)
    elif as_use and time.time() - last_used > NOTE_USE_EVERY_S:
        with suppress(OSError):
            os.utime(folder)
    return result


def under(workspace: Workspace, dataset_id: str, prefix: str) -> Iterator[Result]:
    """Those whose keys start with `prefix` and a dash. Looking at one does not count as using it."""
    folders = sorted(folder_of(workspace, dataset_id).glob(f"{prefix}-*"))
    return filter(None, (find(workspace, dataset_id, folder.name, as_use=False) for folder in folders))


def store(workspace: Workspace, dataset_id: str, key: str, output: Output) -> Result:
    """The result appears whole or not at all."""
    folder = folder_of(workspace, dataset_id) / key
    folder.parent.mkdir(exist_ok=True)
    with files.draft_in(folder.parent) as draft:
        draft.mkdir()
        for name, table in output.tables.items():
            is_frame = isinstance(table, pd.DataFrame)
            arrow = pa.Table.from_pandas(table, preserve_index=any(table.index.names)) if is_frame else table
            # Looking for repeats among coordinates and ids would take most of the time, and find none.
            repeating = [f.name for f in arrow.schema if not pa.types.is_floating(f.type) and f.name != "action_id"]
            rows = max(_LEAST_ROWS_TOGETHER, len(arrow) // _MOST_ROW_GROUPS)
            pq.write_table(arrow, draft / f"{name}.parquet", rows, use_dictionary=repeating, write_statistics=False)
        hashes = {name: files.sha256_of(draft / f"{name}.parquet") for name in output.tables}
        manifest = json.dumps({"key": key, "facts": output.facts, "hashes": hashes}).encode()  # msgspec drops NaN
        (draft / _MANIFEST).write_bytes(seals.sealed(manifest))
        try:
            draft.rename(folder)
        except OSError:
            if theirs := _stored_in(folder):  # someone else has just stored the same
                return theirs
            raise
    written = json.loads(manifest)
    return Result(folder, written["facts"], written["hashes"])


def discard(folder: Path) -> None:
    """It goes in one step, so nobody finds half of it."""
    with suppress(OSError), files.draft_in(folder.parent) as doomed:
        folder.rename(doomed)


def _stored_in(folder: Path) -> Result | None:
    try:
        content = seals.unsealed((folder / _MANIFEST).read_bytes())
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return None
    if content is None or (manifest := json.loads(content))["key"] != folder.name:
        return None
    return Result(folder, manifest["facts"], manifest["hashes"])


def _read(file: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with pq.ParquetFile(file) as parquet:
        return parquet.read(columns)


def _bytes(table: pd.DataFrame | pa.Table) -> int:
    return max(int(table.nbytes if isinstance(table, pa.Table) else table.memory_usage().sum()), _LEAST_BYTES)


_memory: cachetools.LRUCache[Any, Any] = cachetools.LRUCache(_MOST_BYTES, _bytes)
_lock = threading.Lock()


def free_memory() -> None:
    """For a process that goes on to other work."""
    with _lock:
        _memory.clear()
    pa.default_memory_pool().release_unused()


def _in_memory(read: Callable[..., T]) -> Callable[..., T]:
    return cachetools.cached(_memory, lambda *given: (read, *given), _lock)(read)


@_in_memory
def _rows(file: Path, sha256: str, column: str, values: tuple[str, ...]) -> pd.DataFrame:
    wanted = pc.is_in(_columns(file, sha256, (column,))[column], pa.array(values, pa.string()))
    with pq.ParquetFile(file) as parquet:
        if parquet.metadata.num_rows * parquet.metadata.num_columns <= _FEW_CELLS:
            return _columns(file, sha256, None).filter(wanted).to_pandas()
        size = parquet.metadata.row_group(0).num_rows  # all but the last are as long
        by_group = (wanted.slice(group * size, size) for group in range(parquet.num_row_groups))
        found = [parquet.read_row_group(at).filter(own) for at, own in enumerate(by_group) if pc.any(own).as_py()]
        return (pa.concat_tables(found) if found else parquet.schema_arrow.empty_table()).to_pandas()


@_in_memory
def _columns(file: Path, _sha256: str, columns: tuple[str, ...] | None) -> pa.Table:
    return _read(file, None if columns is None else list(columns))


def _taken(file: Path, columns: list[str] | None, places: NDArray[np.integer]) -> pa.Table:
    with pq.ParquetFile(file) as parquet:
        size = max(parquet.metadata.row_group(0).num_rows, 1)  # all but the last are as long
        groups, among_them = np.unique(places // size, return_inverse=True)
        return parquet.read_row_groups(groups.tolist(), columns).take(among_them * size + places % size)


@_in_memory
def _cached(file: Path, _sha256: str, columns: tuple[str, ...] | None) -> pd.DataFrame:
    return _read(file, None if columns is None else list(columns)).to_pandas()
