"""The ways to a dataset from Python."""

import glob
import io
import json
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fairshot.datasets import first_start
from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import loading
from fairshot.features.data.analysis.importing import OnOverlap
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import datasets

File = str | os.PathLike[str]
Files = File | Iterable[File]
SheetMapping = File | Mapping[str, Any]


def load(*files: Files, mapping: SheetMapping | None = None, encoding: str | None = None, add: bool = False) -> Dataset:
    """A dataset of any files, folders or zips that the app reads. Nothing of it outlasts the object.

    Each may be a path, a list of paths, or a pattern such as "events/*.json". `mapping` is a dictionary or a JSON file
    that describes your own sheet, and `encoding` is for text that is not Unicode. Sheets that overlap and differ are
    refused without `add`. A bad file is named on stderr and left out.
    """
    scratch = ExitStack()
    with _as_file(mapping) as described:
        dataset = scratch.enter_context(
            loading.files_or_name(_paths(files), mapping=described, encoding=encoding, add=add)
        )
    weakref.finalize(dataset, scratch.close)
    return dataset


def from_spadl(actions: pd.DataFrame) -> Dataset:
    """A dataset of socceraction's SPADL actions, of any number of games, turned left to right or not.

    Join `team_name` and `player_name` on to have names.
    """
    if not isinstance(actions, pd.DataFrame):
        raise FairshotError(f"from_spadl takes one data frame of actions, and not a {type(actions).__name__}.")
    return of_bytes({"SPADL actions.csv": actions.to_csv(index=False).encode()})


def of_bytes(contents: dict[str, bytes]) -> Dataset:
    with tempfile.TemporaryDirectory() as folder:
        return load(*(file for name, it in contents.items() if (file := Path(folder, name)).write_bytes(it)))


@dataclass(frozen=True, repr=False)
class Datasets:
    """The app's own, by name. They have its pinned models and stored results, and so its numbers."""

    _runner: Runner

    @property
    def names(self) -> list[str]:
        return list(datasets.listed(self._runner.workspace))

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: str) -> bool:
        return datasets.find(self._runner.workspace, name) is not None

    def __getitem__(self, name: str) -> Dataset:
        return open_dataset(self._runner, name)

    def add(
        self,
        name: str,
        *files: Files,
        mapping: SheetMapping | None = None,
        encoding: str | None = None,
        on_overlap: OnOverlap = "refuse",
    ) -> Dataset:
        """Imports files into a dataset, which is created if need be.

        A sheet that overlaps an earlier one and differs is refused, unless `on_overlap` is "replace" or "add".
        """
        if on_overlap not in ("refuse", "replace", "add"):
            raise FairshotError(f"on_overlap must be one of refuse, replace, add, not {on_overlap}.")
        with _as_file(mapping) as described:
            report = loading.add_files(self._runner, name, _paths(files), described, encoding, on_overlap)
        return self[report.dataset_name]

    def simulated_league(self) -> Dataset:
        """Made-up clubs whose players' true skill is known. It is added to the workspace if it is not there."""
        return self[first_start.simulated_league(self._runner)]

    def __repr__(self) -> str:
        return f"Fairshot's workspace in {self._runner.workspace.folder}: {', '.join(self.names) or 'no datasets'}"


def open_workspace() -> Datasets:
    """The workspace of the app and the command line. `FAIRSHOT_HOME` names another folder."""
    return Datasets(loading.runner_in(loading.opened()))


@contextmanager
def _as_file(mapping: SheetMapping | None) -> Iterator[Path | None]:
    if not isinstance(mapping, Mapping):
        yield None if mapping is None else Path(mapping).expanduser()
        return
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "mapping")).write_text(json.dumps(dict(mapping)))
        yield file


def _paths(files: Iterable[Files]) -> list[Path]:
    if not (paths := [path for given in files for path in _matching(given)]):
        raise FairshotError("Give at least one file, folder or zip.")
    return paths


def _matching(given: Files) -> list[Path]:
    """A pattern that matches nothing stays, to be reported as a missing file."""
    if isinstance(given, str | os.PathLike):
        path = Path(given).expanduser()
        matched = [] if path.exists() else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207 it may be absolute
        return list(map(Path, matched)) or [path]
    if isinstance(given, pd.DataFrame | Mapping | io.IOBase) or not isinstance(given, Iterable):
        raise FairshotError(
            f"Give files' paths, and not a {type(given).__name__}. Save it first, or use from_spadl or from_kloppy."
        )
    return [path for each in given for path in _matching(each)]
