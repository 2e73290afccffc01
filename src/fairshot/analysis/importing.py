"""Adding files to a dataset. It changes in one step at the very end, or not at all."""

import io
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

import msgspec
import pandas as pd

from fairshot.analysis import own_work, remembered_mappings
from fairshot.analysis.dataset import Dataset, as_it_stands, readings
from fairshot.errors import BadFile, FairshotError
from fairshot.ingest import archives, formats, open_data, parts, totals
from fairshot.ingest.own.mapping import SheetMapping
from fairshot.jobs import Runner
from fairshot.workspace import changes, datasets, deliveries, files
from fairshot.workspace.changes import Added, Upload
from fairshot.workspace.results import Output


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


@dataclass(frozen=True)
class Unmapped:
    """A sheet that waits in its delivery for a mapping."""

    upload: Upload
    file: str
    problem: str


@dataclass(frozen=True)
class ImportReport:
    dataset_name: str
    files_read: int
    new_matches: int
    known_matches: int  # in these files, and in the dataset already
    tables_of_totals: int
    problems: list[str]  # each names a file and the cause
    unmapped: list[Unmapped] = field(default_factory=list)  # these are among the problems
    replaced: list[str] = field(default_factory=list)  # earlier files, of which these are corrections
    remembered: list[str] = field(default_factory=list)  # sheets that were read with the mapping of an earlier one


def import_paths(runner: Runner, name: str, paths: Sequence[Path], mapping: SheetMapping | None = None) -> ImportReport:
    """Files, folders and zips on this computer. It is an error if none of them can be read."""
    delivery = deliver(runner, name, files_under(paths), mapping)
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
    runner: Runner, dataset_name: str, named: Iterable[tuple[str, IO[bytes]]], mapping: SheetMapping | None = None
) -> Delivery:
    name, dataset_id = datasets.reserve(runner.workspace, dataset_name)
    delivery = Delivery(name, dataset_id, secrets.token_hex(8), (), ())
    folder = incoming(runner, delivery)
    folder.mkdir()
    uploads, refused = set(), []
    try:
        for file_name, stream in named:
            try:
                archives.check_upload_size(stream.seek(0, io.SEEK_END))
                stream.seek(0)
                uploads.add(Upload(file_name, files.keep(stream, folder), (mapping.to_json(),) if mapping else ()))
            except BadFile as error:
                refused.append(_problem(file_name, str(error)))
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
    title = "Downloading and reading the matches" if delivery.download else "Reading the files"
    result = dataset.in_job(f"import-{delivery.id}", title, _import, delivery)
    return msgspec.convert(result.facts["report"], ImportReport)


def hold(runner: Runner, delivery: Delivery, holder: str) -> None:
    """Keeps the app's delivery until its report has been seen, so that neither a reload nor a kill loses it."""
    deliveries.hold(runner.workspace, delivery.dataset_id, delivery.id, holder, msgspec.json.encode(delivery).decode())


def take_over(runner: Runner, holder: str, is_present: Callable[[str], bool]) -> tuple[Delivery, str | None] | None:
    """A delivery whose browser has gone, and what its report was shown on if it has been. Others' are left to them."""
    for held in deliveries.held(runner.workspace):
        if not is_present(held.holder) and deliveries.take_over(runner.workspace, held, holder):
            return msgspec.json.decode(held.body, type=Delivery), held.shown_on
    return None


def discard(runner: Runner, delivery: Delivery) -> None:
    shutil.rmtree(incoming(runner, delivery), ignore_errors=True)


def _mend(runner: Runner, delivery: Delivery, uploads: set[Upload]) -> None:
    """Uploading a file again repairs the dataset's copy of it, whatever becomes of the import."""
    dataset = as_it_stands(runner, delivery.dataset_name, delivery.dataset_id)
    known = {upload.sha256 for batch in changes.batches(dataset.changes) for upload in batch}
    for sha256 in known & {upload.sha256 for upload in uploads}:
        files.keep_also(incoming(runner, delivery) / sha256, dataset.folder / "uploads")


def _import(reserved: Dataset, delivery: Delivery) -> Output:
    """The delivery stays if this is cancelled or fails, to be tried again, or if a sheet in it is unmapped."""
    runner = reserved.runner
    if filed := deliveries.report(runner.workspace, delivery.id):  # by a job that was killed at its very end
        return Output(facts={"report": msgspec.json.decode(filed)})
    downloads = reserved.folder / "downloads"  # outside the delivery, so that a later one can resume
    if season := delivery.download:
        zipped, missing = open_data.fetch(season, downloads, lambda done: runner.report(0.8 * done))
        with zipped.open("rb") as stream:
            upload = Upload(zipped.name, files.keep(stream, incoming(runner, delivery)))
        delivery = replace(delivery, uploads=(upload,), refused=tuple(missing))
    report, made = _read(runner, delivery)
    with runner.workspace.transaction() as connection:
        changes.record_in(connection, delivery.dataset_id, *made)
        deliveries.file_report(connection, delivery.id, msgspec.json.encode(report).decode())
    if not report.unmapped:
        discard(runner, delivery)
    if season:
        open_data.forget(season, downloads)
    return Output(facts={"report": report})


def _read(runner: Runner, delivery: Delivery) -> tuple[ImportReport, list[changes.Change]]:
    """The report, and the changes that will make it true. All that they rely on has been stored by then."""
    before = as_it_stands(runner, delivery.dataset_name, delivery.dataset_id)
    folder = incoming(runner, delivery)
    problems, opened = list(delivery.refused), []
    for upload in delivery.uploads:
        try:
            if not archives.members(folder / upload.sha256, upload.name):
                raise BadFile("is a zip with nothing in it.")
            opened.append(upload)
        except BadFile as error:
            problems.append(_problem(upload.name, str(error)))
    uploads, fates, remembered = _read_with_mappings(before, opened, folder)
    read = fates[(fates["status"] == parts.READ) & (fates["detail"] != formats.MAPPING)]
    problems += _problems(fates)
    unmapped = [
        Unmapped(uploads[row.upload, row.sha256], row.file, _problem(row.file, row.detail))
        for row in fates[(fates["status"] == parts.BAD) & fates["layout"].notna()].itertuples()
    ]
    if read.empty:
        return ImportReport(
            before.name, 0, 0, 0, 0, problems or ["A mapping needs the sheet that it describes."], unmapped
        ), []

    added = Added(tuple(sorted({uploads[row.upload, row.sha256] for row in read.itertuples()})))
    for sha256 in {upload.sha256 for upload in added.uploads}:
        files.keep_also(folder / sha256, before.folder / "uploads")  # not moved, in case the job has to start again
    after = replace(before, changes=(*before.changes, added))
    try:
        brought_back = _work_in(after) if (read["detail"] == formats.WORK).any() else []
        edits = [edit for work in brought_back for edit in own_work.new_edits(before, work)]
        after = replace(after, changes=(*after.changes, *edits))
        copies = after.table("copies")
    except BadFile as error:
        names = ", ".join(upload.name for upload in added.uploads[:3]) + ", ..." * (len(added.uploads) > 3)
        return ImportReport(before.name, 0, 0, 0, 0, [*problems, _problem(names, str(error))]), []
    earlier = len(before.table("matches")) if before.changes else 0
    brought = set(copies.loc[copies["source"].isin(read["source"]), "match_id"])
    new = max(len(after.table("matches")) - earlier, 0)
    runner.report(1)  # the last moment to cancel
    for work in brought_back:
        own_work.restore_saved(after, work)
    for row in read.dropna(subset="layout").itertuples():
        remembered_mappings.learn(runner.workspace, row.layout, row.file, uploads[row.upload, row.sha256].mappings)
    return ImportReport(
        before.name,
        len(read),
        new,
        max(len(brought) - new, 0),
        int((read["detail"] == totals.FORMAT).sum()),
        problems,
        unmapped,
        _replaced(before, after),
        sorted(remembered.intersection(read["file"])),
    ), [added, *edits]


def _read_with_mappings(
    before: Dataset, opened: Sequence[Upload], folder: Path
) -> tuple[dict[tuple[str, str], Upload], pd.DataFrame, set[str]]:
    """The uploads with the mappings that their sheets call for, what became of each file, and who got a remembered one.

    A sheet shows its columns only when it is read. So it is read again, with a mapping that came along as a file
    or else with the one remembered for those columns.
    """
    uploads = {(upload.name, upload.sha256): upload for upload in opened}
    known, recalled = remembered_mappings.by_layout(before.workspace), set()
    while True:
        trial = replace(before, changes=(*before.changes, Added(tuple(uploads.values()))))
        read = readings(trial, folder)[-1] if uploads else []
        fates = pd.concat(
            [parts.SCHEMAS["files"].empty_table().to_pandas(), *(part.arrow("files").to_pandas() for part in read)]
        )
        along = [text for part in read for text in part.arrow("mappings")["mapping"].to_pylist()]
        as_read = dict(uploads)
        for row in fates.dropna(subset="layout").itertuples():
            upload = uploads[row.upload, row.sha256]
            offered = [*upload.mappings, *along]
            if row.layout in known and not remembered_mappings.meant_for(offered, row.layout, row.file):
                offered.append(known[row.layout])
                recalled.add(row.file)
            uploads[row.upload, row.sha256] = Upload(upload.name, upload.sha256, tuple(dict.fromkeys(offered)))
        if uploads == as_read:
            return uploads, fates[fates["status"] != parts.WAITING], recalled


def _work_in(dataset: Dataset) -> list[own_work.Work]:
    """That of the exports in its latest batch."""
    return [own_work.read(text) for part in readings(dataset)[-1] for text in part.arrow("work")["work"].to_pylist()]


def _replaced(before: Dataset, after: Dataset) -> list[str]:
    if not before.changes:
        return []
    then, now = (
        set(map(tuple, copies.loc[copies["kept"], ["source", "read_as"]].values))
        for copies in (before.table("copies"), after.table("copies"))
    )
    listed = after.table("files")
    return sorted(set(listed.loc[listed["source"].isin([source for source, _ in then - now]), "file"]))


def _problems(fates: pd.DataFrame) -> list[str]:
    """Bad files, and archives of nothing but strays. A loose stray is only worth a message if nothing was read."""
    problems = [_problem(row.file, row.detail) for row in fates[fates["status"] == parts.BAD].itertuples()]
    nothing_read = not (fates["status"] == parts.READ).any()
    for (upload, _), own in fates.groupby(["upload", "sha256"]):
        if (own["status"] == parts.SKIPPED).all():
            if own["file"].iloc[0] != upload:
                problems.append(_problem(upload, f"holds no file that Fairshot reads. {formats.SUPPORTED}"))
            elif nothing_read:
                problems.append(_problem(upload, own["detail"].iloc[0]))
    return problems


def _problem(file: str, cause: str) -> str:
    return f"{file}, {cause}" if cause.startswith(("row ", "on its sheet ")) else f"{file}: {cause}"


def incoming(runner: Runner, delivery: Delivery) -> Path:
    return runner.workspace.dataset_folder(delivery.dataset_id) / "incoming" / delivery.id
