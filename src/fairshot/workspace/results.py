"""Stored results: Parquet tables and a few facts, under a key made of all that they depend on."""

import functools
import hashlib
import json
import secrets
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fairshot.workspace.catalogue import Workspace

_MANIFEST = "result.json"


@dataclass(frozen=True)
class Output:
    """What a piece of work returns, to be stored."""

    tables: Mapping[str, pd.DataFrame | pa.Table] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    folder: Path
    facts: dict[str, Any]

    @property
    def key(self) -> str:
        return self.folder.name

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Kept in memory for the next rerun. Changing the frame changes only the caller's copy."""
        return _cached(self.folder / f"{name}.parquet", None if columns is None else tuple(columns)).copy(deep=False)

    def rows(self, name: str, column: str, values: Sequence[str]) -> pd.DataFrame:
        """Only the rows that have one of the `values` in `column`."""
        wanted = pc.field(column).isin(pa.array(values, pa.string()))
        return pq.read_table(self.folder / f"{name}.parquet", filters=wanted).to_pandas()

    def arrow(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return _read(self.folder / f"{name}.parquet", columns)


def key_for(kind: str, *inputs: Any) -> str:
    return f"{kind}-{hashlib.sha256(msgspec.json.encode(inputs, order='deterministic')).hexdigest()[:24]}"


def find(workspace: Workspace, dataset_id: str, key: str) -> Result | None:
    """A result that was cut short, by a power failure say, is thrown away so that it is computed again."""
    folder = workspace.dataset_folder(dataset_id) / "results" / key
    if not folder.exists():
        return None
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if all((folder / file).stat().st_size == size for file, size in manifest["sizes"].items()):
            return Result(folder, manifest["facts"])
    except (FileNotFoundError, ValueError, KeyError):
        pass
    shutil.rmtree(folder, ignore_errors=True)
    return None


def store(workspace: Workspace, dataset_id: str, key: str, output: Output) -> Result:
    """The result appears whole or not at all."""
    folder = workspace.dataset_folder(dataset_id) / "results" / key
    draft = folder.with_name(f"{secrets.token_hex(8)}.part")
    draft.mkdir()
    try:
        for name, table in output.tables.items():
            arrow = pa.Table.from_pandas(table, preserve_index=False) if isinstance(table, pd.DataFrame) else table
            # Looking for repeats among coordinates and ids would take most of the time, and find none.
            repeating = [f.name for f in arrow.schema if not pa.types.is_floating(f.type) and f.name != "action_id"]
            pq.write_table(arrow, draft / f"{name}.parquet", use_dictionary=repeating, write_statistics=False)
        sizes = {file.name: file.stat().st_size for file in draft.iterdir()}
        manifest = msgspec.json.encode({"facts": output.facts, "sizes": sizes})
        (draft / _MANIFEST).write_bytes(manifest)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # otherwise someone else has just stored the same
                raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Result(folder, json.loads(manifest)["facts"])


def _read(file: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with pq.ParquetFile(file) as parquet:
        return parquet.read(columns)


@functools.lru_cache(maxsize=32)
def _cached(file: Path, columns: tuple[str, ...] | None) -> pd.DataFrame:
    return _read(file, None if columns is None else list(columns)).to_pandas()
