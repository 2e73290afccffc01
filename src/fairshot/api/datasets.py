"""The ways to a dataset from Python."""

import os
import tempfile
import weakref
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fairshot.datasets import first_start
from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import loading
from fairshot.features.data.analysis.importing import OnOverlap
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import datasets

File = str | os.PathLike[str]


def load(*files: File, mapping: File | None = None, encoding: str | None = None, add: bool = False) -> Dataset:
    """A dataset of any files, folders or zips that the app reads. Nothing of it outlasts the object.

    `mapping` is a JSON file that describes your own sheet, and `encoding` is for text that is not Unicode. Sheets that
    overlap and differ are refused without `add`. A bad file is named on stderr and left out.
    """
    if not files:
        raise FairshotError("Give at least one file, folder or zip.")
    scratch = ExitStack()
    dataset = scratch.enter_context(
        loading.files_or_name(_paths(files), mapping=_path(mapping), encoding=encoding, add=add)
    )
    weakref.finalize(dataset, scratch.close)
    return dataset


def from_spadl(actions: pd.DataFrame) -> Dataset:
    """A dataset of socceraction's SPADL actions, of any number of games, turned left to right or not.

    Join `team_name` and `player_name` on to have names.
    """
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

    def __getitem__(self, name: str) -> Dataset:
        return open_dataset(self._runner, name)

    def add(
        self,
        name: str,
        *files: File,
        mapping: File | None = None,
        encoding: str | None = None,
        on_overlap: OnOverlap = "refuse",
    ) -> Dataset:
        """Imports files into a dataset, which is created if need be.

        A sheet that overlaps an earlier one and differs is refused, unless `on_overlap` is "replace" or "add".
        """
        if not files or on_overlap not in ("refuse", "replace", "add"):
            raise FairshotError("Give at least one file, and for on_overlap one of refuse, replace and add.")
        report = loading.add_files(self._runner, name, _paths(files), _path(mapping), encoding, on_overlap)
        return self[report.dataset_name]

    def simulated_league(self) -> Dataset:
        """Made-up clubs whose players' true skill is known. It is added to the workspace if it is not there."""
        return self[first_start.simulated_league(self._runner)]

    def __repr__(self) -> str:
        return f"Fairshot's workspace in {self._runner.workspace.folder}: {', '.join(self.names) or 'no datasets'}"


def open_workspace() -> Datasets:
    """The workspace of the app and the command line. `FAIRSHOT_HOME` names another folder."""
    return Datasets(loading.runner_in(loading.opened()))


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file).expanduser()


def _paths(files: tuple[File, ...]) -> list[Path]:
    return [Path(file).expanduser() for file in files]
