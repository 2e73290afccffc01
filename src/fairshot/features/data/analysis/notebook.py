"""The way in for a notebook or a script. It shares the app's workspace, and so its models and numbers."""

import warnings
from pathlib import Path

from fairshot.datasets import first_start
from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.features.data.analysis import importing
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner


def dataset(name: str, *files: str | Path, on_overlap: importing.OnOverlap = "refuse") -> Dataset:
    """The dataset of this name, after adding any files, folders or zips to it. Each bad file gives a warning.

    A sheet that overlaps an earlier one and differs is refused, unless `on_overlap` is "replace" or "add".
    """
    runner = Runner(Workspace.open())
    if files:
        report = importing.import_paths(
            runner, name, [Path(file).expanduser() for file in files], on_overlap=on_overlap
        )
        for problem in report.problems:
            warnings.warn(f"Left out {problem}", stacklevel=2)
    return open_dataset(runner, name)


def simulated_league() -> Dataset:
    """It is added to the workspace if it is not there."""
    runner = Runner(Workspace.open())
    return open_dataset(runner, first_start.simulated_league(runner))
