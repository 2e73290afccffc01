"""Bringing data in, listing it, and looking after the workspace."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import pandas as pd

from fairshot.datasets import pruning
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import export, loading
from fairshot.features.data.analysis.contents import Contents, contents
from fairshot.features.data.views import data as views
from fairshot.needs import Has
from fairshot.presentation.commands import File, Option, command, note
from fairshot.presentation.wording import count
from fairshot.workspace import Workspace
from fairshot.workspace import backup as backups

Zip = Annotated[File, Option(metavar="FILE.zip")]


@command
def import_(
    files: Annotated[Sequence[File], Option("event files, folders or zips", "FILE", nargs="+")],
    *,
    name: Annotated[str, Option("the dataset's name")],
    mapping: loading.MappingFile = None,
    encoding: loading.Encoding = None,
    add: loading.Add = False,
    replace: Annotated[bool, Option("a sheet that overlaps another is a correction")] = False,
) -> None:
    """Adds files, folders or zips to a dataset of the workspace, which is created if need be."""
    if add and replace:
        raise FairshotError("Give --add or --replace, not both.")
    runner = loading.runner_in(loading.opened())
    report = loading.add_files(
        runner, name, list(map(Path, files)), mapping, encoding, "add" if add else "replace" if replace else "refuse"
    )
    note(views.import_summary(report), *views.contents_notes(contents(loading.named(report.dataset_name))))


@command
def shots(dataset: Dataset) -> pd.DataFrame:
    """A row for each shot, penalties included, with names and the provider's own ids."""
    _noted_contents(dataset)
    return export.shot_table(dataset)


@command
def actions(dataset: Dataset) -> pd.DataFrame:
    """A row for each action, in order, with its possession, phase, recipient and tags."""
    held = _noted_contents(dataset)
    if not held.matches["actions"].sum():
        dataset.require(Has.ALL_EVENTS)
    note(*views.unrecorded_notes(held))
    return export.action_table(dataset)


@command
def matches(dataset: Dataset) -> pd.DataFrame:
    """A row for each match, with its goals as counted from the events where there are any."""
    held = (
        contents(dataset)
        if len(dataset.table("results")) and dataset.table("matches").empty
        else _noted_contents(dataset)
    )
    note(*views.score_notes(held))
    return export.match_table(held)


@command
def backup(file: Zip) -> None:
    """Writes everything that cannot be computed again to one zip. The app may be running."""
    summary = backups.back_up(_existing(), file := Path(file))
    note(
        f"Backed up {count(len(summary.datasets), 'dataset')} to {file} "
        f"({_megabytes(file.stat().st_size)}). It holds all the data, so keep it private."
    )
    _note_lacks(summary)


@command
def restore(file: Zip) -> None:
    """Puts a backup in the workspace's place, and moves what was there aside."""
    workspace = Workspace.at()
    summary = backups.restore(Path(file), workspace)
    note(f"Restored {count(len(summary.datasets), 'dataset')} to {workspace.folder}.")
    if summary.links_kept_shut:
        note(f"{count(summary.links_kept_shut, 'link was', 'links were')} revoked since the backup, and will not open.")
    if summary.key_changed:
        note("A key was changed since the backup, and is not restored. “fairshot key” signs you in.")
    if summary.set_aside:
        note(f"The workspace that was there is now in {summary.set_aside}. Delete that when you no longer need it.")
    _note_lacks(summary)


@command
def prune(*, all: Annotated[bool, Option("every stored result")] = False) -> None:
    """Removes stored results that have not been used lately. Uploads, models, reviews and links stay."""
    pruned = pruning.prune(_existing(), all)
    note(
        f"Removed {count(pruned.removed, 'stored result')} ({_megabytes(pruned.bytes_removed)}), "
        f"and kept {_megabytes(pruned.bytes_left)}. Any that is wanted again is computed again."
    )


def _noted_contents(dataset: Dataset) -> Contents:
    if dataset.table("matches").empty:
        dataset.require(Has.SHOTS)
    note(*views.contents_notes(held := contents(dataset)))
    return held


def _existing() -> Workspace:
    workspace = Workspace.at()
    if not workspace.catalogue.exists() and not workspace.datasets_folder.exists():
        raise FairshotError(f"There is no workspace in {workspace.folder}. FAIRSHOT_HOME names another folder.")
    return loading.opened()


def _note_lacks(summary: backups.Summary) -> None:
    for lacking in summary.lacks:
        note(f"fairshot: the backup lacks {lacking}, which was damaged or missing in the workspace.", partly_bad=True)


def _megabytes(size: int) -> str:
    return f"{size / 10**6:,.1f} MB"
