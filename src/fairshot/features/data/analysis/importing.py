"""Adding files to a dataset. It changes in one step at the very end, or not at all."""

import io
import itertools
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Literal

import msgspec

from fairshot.datasets import remembered_mappings
from fairshot.datasets.dataset import Dataset, load_dataset
from fairshot.datasets.stored import stored
from fairshot.errors import BadFile, FairshotError
from fairshot.features.data.analysis import export_reading, intake, overlaps
from fairshot.features.data.analysis.export_reading import Export
from fairshot.features.data.analysis.import_report import ImportReport, Unmapped, report_on
from fairshot.ingest import formats, parts
from fairshot.ingest.files import archives
from fairshot.ingest.providers.statsbomb import open_data
from fairshot.ingest.sheets.own.mapping import SheetMapping
from fairshot.workspace.disk import files
from fairshot.workspace.jobs import Runner
from fairshot.workspace.people import access
from fairshot.workspace.records import changes, datasets, deliveries
from fairshot.workspace.records.changes import Change, Upload

# What becomes of a sheet that overlaps another and differs. "ask" leaves the question to the Data page.
OnOverlap = Literal["ask", "refuse", "replace", "add"]


@dataclass(frozen=True)
class Delivery:
    """Files that have been copied into the workspace, and wait to be read."""

    dataset_name: str
    dataset_id: str
    id: str
    uploads: tuple[Upload, ...]
    refused: tuple[str, ...]
    download: open_data.Season | None = None  # to be fetched first
    to_map: str | None = None  # a sheet that was read before, and is to get another mapping
    on_overlap: OnOverlap = "ask"


def import_paths(
    runner: Runner,
    name: str,
    paths: Sequence[Path],
    mapping: SheetMapping | None = None,
    encoding: str | None = None,
    on_overlap: OnOverlap = "refuse",
) -> ImportReport:
    """Files, folders and zips on this computer. It is an error if none of them can be read."""
    delivery = replace(deliver(runner, name, files_under(paths), mapping, encoding), on_overlap=on_overlap)
    try:
        report = import_delivery(runner, delivery)
    finally:
        discard(runner, delivery)
    if not report.files_read:
        raise FairshotError("\n".join(report.problems))
    return report


def files_under(paths: Sequence[Path]) -> Iterator[tuple[str, IO[bytes]]]:
    """Each file, and each one in a folder that might be data, with the name that it is imported under."""
    named: list[tuple[str, Path]] = []
    for path in paths:
        if not path.exists():
            raise BadFile(f"{path}: there is no such file or folder.")
        if not path.is_dir():
            named.append((path.name, path))
            continue
        inside = ((f"{path.resolve().name}/{file.relative_to(path).as_posix()}", file) for file in path.rglob("*"))
        before = len(named)
        for name, file in inside:
            if not archives.is_stray(name) and file.is_file():
                named.append((name, file))
            if len(named) > archives.MAX_FILES:
                raise BadFile(f"{path}: holds more than the limit of {archives.MAX_FILES:,} files. Import it in parts.")
        if len(named) == before:
            raise BadFile(f"{path}: holds no file that Fairshot reads. {formats.SUPPORTED}")
    for name, file in named:
        with file.open("rb") as stream:
            yield name.encode(errors="replace").decode(), stream


def deliver(
    runner: Runner,
    dataset_name: str,
    named: Iterable[tuple[str, IO[bytes]]],
    mapping: SheetMapping | None = None,
    encoding: str | None = None,
) -> Delivery:
    name, dataset_id = datasets.reserve(runner.workspace, dataset_name)
    delivery = Delivery(name, dataset_id, secrets.token_hex(8), (), ())
    folder = incoming(runner, delivery)
    folder.mkdir()
    uploads, refused = set(), []
    mappings, encodings = (mapping.to_json(),) if mapping else (), (("", encoding),) if encoding else ()
    try:
        for file_name, stream in named:
            try:
                archives.check_upload_size(stream.seek(0, io.SEEK_END))
                stream.seek(0)
                uploads.add(Upload(file_name, files.keep(stream, folder), mappings, encodings, exports_known=True))
            except BadFile as error:
                refused.append(intake.problem(file_name, str(error)))
        _mend(runner, delivery, uploads)
    except BaseException:
        discard(runner, delivery)
        raise
    return replace(delivery, uploads=tuple(sorted(uploads)), refused=tuple(refused))


def order(runner: Runner, dataset_name: str, season: open_data.Season) -> Delivery:
    """A delivery that fetches its own files."""
    return replace(deliver(runner, dataset_name, ()), download=season)


def import_delivery(runner: Runner, delivery: Delivery) -> ImportReport:
    """Keeps every upload that holds something readable, and reports the files that do not."""
    if delivery.to_map:
        return ImportReport(delivery.dataset_name, 0, 0, 0, 0, [], [Unmapped(delivery.uploads[0], delivery.to_map, "")])
    if filed := deliveries.report(runner.workspace, delivery.id):
        return msgspec.json.decode(filed, type=ImportReport)
    dataset = Dataset(runner, delivery.dataset_id, delivery.dataset_name, ())
    return _download(dataset, delivery) if delivery.download else _import(dataset, delivery)


def hold(runner: Runner, delivery: Delivery, holder: str) -> None:
    """Keeps the app's delivery until its report has been seen, so that neither a reload nor a kill loses it."""
    deliveries.hold(runner.workspace, delivery.dataset_id, delivery.id, holder, msgspec.json.encode(delivery).decode())


def take_over(runner: Runner, holder: str, is_present: Callable[[str], bool]) -> tuple[Delivery, str | None] | None:
    """A delivery whose browser has gone, and what its report was shown on if it has been. Others' are left to them."""
    hidden = access.hidden_datasets(runner.workspace)
    for held in deliveries.held(runner.workspace):
        delivery = msgspec.json.decode(held.body, type=Delivery)
        if (
            delivery.dataset_id not in hidden
            and not is_present(held.holder)
            and deliveries.take_over(runner.workspace, held, holder)
        ):
            return delivery, held.shown_on
    return None


def discard(runner: Runner, delivery: Delivery) -> None:
    shutil.rmtree(incoming(runner, delivery), ignore_errors=True)


def _mend(runner: Runner, delivery: Delivery, uploads: set[Upload]) -> None:
    """Uploading a file again repairs the dataset's copy of it, whatever becomes of the import."""
    dataset = load_dataset(runner, delivery.dataset_name, delivery.dataset_id)
    known = {sha256 for _, sha256 in changes.uploads(dataset.changes)}
    for sha256 in known & {upload.sha256 for upload in uploads}:
        files.keep_also(incoming(runner, delivery) / sha256, dataset.folder / "uploads")


@stored(version=1, job="Downloading and reading the matches")
def _download(reserved: Dataset, delivery: Delivery) -> ImportReport:
    return _import.work(reserved, delivery)


@stored(version=1, job="Reading the files")
def _import(reserved: Dataset, delivery: Delivery) -> ImportReport:
    """The delivery stays if this is cancelled or fails, to be tried again, or if a sheet in it is unmapped."""
    runner = reserved.runner
    if filed := deliveries.report(runner.workspace, delivery.id):  # by a job that was killed at its very end
        return msgspec.json.decode(filed, type=ImportReport)
    downloads = reserved.folder / "downloads"  # outside the delivery, so that a later one can resume
    if season := delivery.download:
        zipped, missing = open_data.fetch(season, downloads, lambda done: runner.report(0.8 * done))
        with zipped.open("rb") as stream:
            upload = Upload(zipped.name, files.keep(stream, incoming(runner, delivery)))
        delivery = replace(delivery, uploads=(upload,), refused=tuple(missing))
    before = load_dataset(runner, delivery.dataset_name, delivery.dataset_id)
    report, exports, made = _read(before, delivery)
    with runner.workspace.transaction() as connection:
        for export in exports:
            export.record_in(connection, before)
        changes.record_in(runner.workspace, connection, delivery.dataset_id, *made)
        deliveries.file_report(connection, delivery.id, msgspec.json.encode(report).decode())
    if not report.unmapped:
        discard(runner, delivery)
    if season:
        open_data.forget(season, downloads)
    return report


def _read(before: Dataset, delivery: Delivery) -> tuple[ImportReport, list[Export], list[Change]]:
    """The report, and what will make it true once it is recorded. All that this relies on has been stored by then."""
    folder = incoming(before.runner, delivery)
    exports, uploads, faults = export_reading.exports_among(before, delivery.uploads, folder)
    taken = intake.take_in(before, uploads, folder)
    problems = [*delivery.refused, *itertools.starmap(intake.problem, faults.items()), *taken.problems]
    unmapped = [
        Unmapped(taken.uploads[row.upload, row.sha256], row.file, intake.problem(row.file, row.detail))
        for row in taken.fates[(taken.fates["status"] == parts.BAD) & taken.fates["layout"].notna()].itertuples()
    ]
    nothing = ImportReport(before.name, 0, 0, 0, 0, problems, unmapped)
    if taken.read.empty and not exports:
        return replace(nothing, problems=problems or ["A mapping needs the sheet that it describes."]), [], []

    for sha256 in {upload.sha256 for upload in taken.useful}:
        files.keep_also(folder / sha256, before.folder / "uploads")  # not moved, in case the job has to start again
    brought = {upload.sha256 for upload in taken.useful} | {sha256 for export in exports for sha256 in export.uploads}
    restored = before.after(*(change for export in exports for _, change in export.log))
    try:
        made = intake.changes_for(restored, taken)
        answers, differences = _answers(restored.after(*made), {it.sha256 for it in taken.useful}, delivery.on_overlap)
        made += answers
        after = restored.after(*made)
        report = replace(report_on(before, after, brought), differences=differences)
    except BadFile as error:
        names = ", ".join(upload.name for upload in delivery.uploads[:3]) + ", ..." * (len(delivery.uploads) > 3)
        return replace(nothing, problems=[*problems, intake.problem(names, str(error))], unmapped=[]), [], []
    before.progress(1)  # the last moment to cancel
    held, reread = changes.uploads(before.changes), changes.reread(made)
    for row in taken.read.dropna(subset="layout").itertuples():
        if (row.upload, row.sha256) not in held or changes.File(row.sha256, row.file) in reread:
            remembered_mappings.learn(before.workspace, row, taken.uploads[row.upload, row.sha256].mappings)
    remembered = sorted(taken.remembered.intersection(taken.read["file"]))
    return replace(report, problems=problems, unmapped=unmapped, remembered=remembered), exports, made


def _answers(dataset: Dataset, delivered: set[str], on_overlap: OnOverlap) -> tuple[list[Change], list[str]]:
    """To the questions that these uploads raise, and what each was about. An answer can raise the next question."""
    made, differences = list[Change](), list[str]()
    while on_overlap != "ask" and (
        asked := [it for it in overlaps.questions(dataset.after(*made)) if delivered & it.uploads]
    ):
        if on_overlap == "refuse" or (on_overlap == "replace" and any(it.same_upload for it in asked)):
            raise FairshotError(overlaps.refusal(asked))
        made.append(overlaps.answered(dataset.after(*made), asked, on_overlap))
        differences += [question.summary for question in asked]
    return made, differences


def incoming(runner: Runner, delivery: Delivery) -> Path:
    return runner.workspace.dataset_folder(delivery.dataset_id) / "incoming" / delivery.id
