"""From `FILE...` or `--dataset` to a dataset."""

import argparse
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fairshot.analysis import importing
from fairshot.analysis.dataset import Dataset, open_dataset
from fairshot.analysis.importing import ImportReport
from fairshot.cli.output import note
from fairshot.errors import BadFile, FairshotError
from fairshot.ingest import sheets
from fairshot.ingest.own.mapping import SheetMapping, from_json
from fairshot.jobs import Runner
from fairshot.workspace import Workspace, leftovers, scratch


def opened() -> Workspace:
    """The analyst's workspace, cleared of what a killed process left in it."""
    first, workspace = not Workspace.at().is_open, Workspace.open()
    if first:
        leftovers.clear_at_start(workspace)
    return workspace


def runner_in(workspace: Workspace) -> Runner:
    return Runner(workspace, announce=(lambda title: note(f"{title}...")) if sys.stderr.isatty() else None)


def import_files(runner: Runner, name: str, paths: Sequence[Path], mapping: Path | None = None) -> ImportReport:
    report = importing.import_paths(runner, name, paths, _mapping_in(mapping) if mapping else None)
    for problem in report.problems:
        note(f"fairshot: left out {problem}")
    for file in report.remembered:
        note(f"{file} was read with the mapping that is remembered for its columns.")
    return report


def _mapping_in(file: Path) -> SheetMapping:
    try:
        return from_json(sheets.decode(file.read_bytes()))
    except BadFile as error:
        raise BadFile(f"{file}: {error}") from error


@contextmanager
def dataset_from(arguments: argparse.Namespace) -> Iterator[tuple[Dataset, bool]]:
    """The dataset, and whether every file could be read. Files are read in a folder that is removed afterwards."""
    if bool(arguments.files) == (arguments.dataset is not None):
        raise FairshotError("Give either files or --dataset NAME.")
    if arguments.dataset is not None:
        if arguments.mapping:
            raise FairshotError("--mapping describes files. A dataset's sheets have their mappings already.")
        yield open_dataset(runner_in(opened()), arguments.dataset), True
        return
    with scratch.workspace() as workspace:
        runner, clubs = runner_in(workspace), Workspace.at()
        for folder in (clubs.reference_folder, clubs.mappings_folder):
            if folder.exists():
                shutil.copytree(folder, workspace.folder / folder.name, ignore=shutil.ignore_patterns("*.part"))
        name = ", ".join(path.resolve().name for path in arguments.files).encode(errors="replace").decode()
        report = import_files(runner, name if len(name) < 80 else f"{name[:76]}...", arguments.files, arguments.mapping)
        yield open_dataset(runner, report.dataset_name), not report.problems
