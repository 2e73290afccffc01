"""Files or a name to a dataset, for the command line and for Python. What should be known of them goes to stderr."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.errors import BadFile, FairshotError
from fairshot.features.data.analysis import importing
from fairshot.features.data.analysis.import_report import ImportReport
from fairshot.ingest.files import encodings
from fairshot.ingest.sheets.own.mapping import from_json
from fairshot.presentation.commands import Option, note
from fairshot.presentation.wording import encoding_used
from fairshot.workspace import Workspace, leftovers
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner

MappingFile = Annotated[Path | None, Option("a JSON file that describes your own sheet of shots", "F")]
Encoding = Annotated[
    str | None,
    Option("of files that are not Unicode, windows-1250 to 1254; default: the likeliest, which is reported", "E"),
]
Add = Annotated[bool, Option("a sheet that overlaps another has more shots")]


def opened() -> Workspace:
    """The analyst's workspace, cleared of what a killed process left in it."""
    first, workspace = not Workspace.at().is_open, Workspace.open()
    if first:
        leftovers.clear_at_start(workspace)
    return workspace


def runner_in(workspace: Workspace) -> Runner:
    return Runner(
        workspace, announce=(lambda title: print(f"{title}...", file=sys.stderr)) if sys.stderr.isatty() else None
    )


def named(name: str) -> Dataset:
    return open_dataset(runner_in(opened()), name)


@contextmanager
def files_or_name(
    files: Annotated[Sequence[Path], Option("event files, folders or zips", "FILE", nargs="*")] = (),
    *,
    name: Annotated[str | None, Option("a dataset of the workspace, in place of files", "NAME", ["--dataset"])] = None,
    mapping: MappingFile = None,
    encoding: Encoding = None,
    add: Add = False,
) -> Iterator[Dataset]:
    """Files are read in a folder that is removed afterwards."""
    if bool(files) == (name is not None):
        raise FairshotError("Give either files or --dataset NAME.")
    if name is not None:
        if mapping or encoding or add:
            raise FairshotError("--mapping, --encoding and --add describe files. A dataset's have been read already.")
        yield named(name)
        return
    with scratch.workspace() as workspace:
        runner, clubs = runner_in(workspace), Workspace.at()
        for folder in (clubs.reference_folder, clubs.mappings_folder):
            if folder.exists():
                shutil.copytree(folder, workspace.folder / folder.name, ignore=shutil.ignore_patterns("*.part"))
        name = ", ".join(path.resolve().name for path in files).encode(errors="replace").decode()
        name = name if len(name) < 80 else f"{name[:76]}..."
        yield open_dataset(
            runner, add_files(runner, name, files, mapping, encoding, "add" if add else "refuse").dataset_name
        )


def add_files(
    runner: Runner,
    name: str,
    files: Sequence[Path],
    mapping: Path | None,
    encoding: str | None,
    on_overlap: importing.OnOverlap,
) -> ImportReport:
    try:
        described = from_json(encodings.decode(mapping.read_bytes()).text) if mapping else None
    except BadFile as error:
        raise BadFile(f"{mapping}: {error}") from error
    report = importing.import_paths(runner, name, files, described, encodings.chosen(encoding), on_overlap)
    for used in () if encoding else report.encodings:
        note_encoding(*used)
    note(*report.differences)
    note(*(f"fairshot: left out {problem}" for problem in report.problems), partly_bad=True)
    note(*(f"{file} was read with the mapping that is remembered for its columns." for file in report.remembered))
    return report


def note_encoding(file: str, encoding: str, accented: str) -> None:
    note(f"{encoding_used(file, encoding, accented)} If those are wrong, give --encoding.")
