"""From `FILE...` or `--dataset` to a dataset."""

import argparse
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.errors import BadFile, FairshotError
from fairshot.features.data.analysis import importing
from fairshot.features.data.analysis.import_report import ImportReport
from fairshot.ingest.files import encodings
from fairshot.ingest.sheets.own.mapping import SheetMapping, from_json
from fairshot.presentation.wording import encoding_used
from fairshot.shell.cli.output import note, notes
from fairshot.workspace import Workspace, leftovers
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner


def opened() -> Workspace:
    """The analyst's workspace, cleared of what a killed process left in it."""
    first, workspace = not Workspace.at().is_open, Workspace.open()
    if first:
        leftovers.clear_at_start(workspace)
    return workspace


def runner_in(workspace: Workspace) -> Runner:
    return Runner(workspace, announce=(lambda title: note(f"{title}...")) if sys.stderr.isatty() else None)


def import_files(runner: Runner, name: str, arguments: argparse.Namespace) -> ImportReport:
    mapping = _mapping_in(arguments.mapping) if arguments.mapping else None
    report = importing.import_paths(runner, name, arguments.files, mapping, arguments.encoding, arguments.on_overlap)
    for used in () if arguments.encoding else report.encodings:
        note_encoding(*used)
    notes(report.differences)
    for problem in report.problems:
        note(f"fairshot: left out {problem}")
    for file in report.remembered:
        note(f"{file} was read with the mapping that is remembered for its columns.")
    return report


def note_encoding(file: str, encoding: str, accented: str) -> None:
    note(f"{encoding_used(file, encoding, accented)} If those are wrong, give --encoding.")


def _mapping_in(file: Path) -> SheetMapping:
    try:
        return from_json(encodings.decode(file.read_bytes()).text)
    except BadFile as error:
        raise BadFile(f"{file}: {error}") from error


@contextmanager
def dataset_from(arguments: argparse.Namespace) -> Iterator[tuple[Dataset, bool]]:
    """The dataset, and whether every file could be read. Files are read in a folder that is removed afterwards."""
    if bool(arguments.files) == (arguments.dataset is not None):
        raise FairshotError("Give either files or --dataset NAME.")
    if arguments.dataset is not None:
        if arguments.mapping or arguments.encoding or arguments.on_overlap != "refuse":
            raise FairshotError("--mapping, --encoding and --add describe files. A dataset's have been read already.")
        yield open_dataset(runner_in(opened()), arguments.dataset), True
        return
    with scratch.workspace() as workspace:
        runner, clubs = runner_in(workspace), Workspace.at()
        for folder in (clubs.reference_folder, clubs.mappings_folder):
            if folder.exists():
                shutil.copytree(folder, workspace.folder / folder.name, ignore=shutil.ignore_patterns("*.part"))
        name = ", ".join(path.resolve().name for path in arguments.files).encode(errors="replace").decode()
        report = import_files(runner, name if len(name) < 80 else f"{name[:76]}...", arguments)
        yield open_dataset(runner, report.dataset_name), not report.problems
