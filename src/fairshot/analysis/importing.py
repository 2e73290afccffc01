"""Adding files to a dataset. It changes in one step at the very end, or not at all."""

import io
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import msgspec
import pandas as pd

from fairshot.analysis.dataset import Dataset, as_it_stands, readings
from fairshot.errors import BadFile
from fairshot.ingest import archives, formats, parts, totals
from fairshot.jobs import Runner
from fairshot.workspace import changes, datasets, files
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


@dataclass(frozen=True)
class ImportReport:
    dataset_name: str
    files_read: int
    new_matches: int
    known_matches: int  # in these files, and in the dataset already
    tables_of_totals: int
    problems: list[str]  # each names a file and the cause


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


def deliver(runner: Runner, dataset_name: str, named: Iterable[tuple[str, IO[bytes]]]) -> Delivery:
    name, dataset_id = datasets.reserve(runner.workspace, dataset_name)
    delivery = Delivery(name, dataset_id, secrets.token_hex(8), (), ())
    folder = _incoming(runner, delivery)
    folder.mkdir()
    uploads, refused = set(), []
    try:
        for file_name, stream in named:
            try:
                archives.check_upload_size(stream.seek(0, io.SEEK_END))
                stream.seek(0)
                uploads.add(Upload(file_name, files.keep(stream, folder)))
            except BadFile as error:
                refused.append(_problem(file_name, str(error)))
    except BaseException:
        discard(runner, delivery)
        raise
    return replace(delivery, uploads=tuple(sorted(uploads)), refused=tuple(refused))


def import_delivery(runner: Runner, delivery: Delivery) -> ImportReport:
    """Keeps every upload that holds something readable, and reports the files that do not."""
    dataset = Dataset(runner, delivery.dataset_id, delivery.dataset_name, ())
    result = dataset.in_job(f"import-{delivery.id}", "Reading the files", _import, delivery)
    return msgspec.convert(result.facts["report"], ImportReport)


def hold(runner: Runner, delivery: Delivery | None) -> None:
    """Keeps the app's delivery until its report has been seen, so that reloading the page loses neither."""
    runner.workspace.store_setting("delivery", msgspec.json.encode(delivery).decode())


def held(runner: Runner) -> Delivery | None:
    return msgspec.json.Decoder(Delivery | None).decode(runner.workspace.setting("delivery") or "null")


def discard(runner: Runner, delivery: Delivery) -> None:
    shutil.rmtree(_incoming(runner, delivery), ignore_errors=True)


def _import(reserved: Dataset, delivery: Delivery) -> Output:
    """The delivery stays if this is cancelled or fails, so that it can be tried again."""
    report = _read_and_add(reserved.runner, delivery)
    discard(reserved.runner, delivery)
    return Output(facts={"report": report})


def _read_and_add(runner: Runner, delivery: Delivery) -> ImportReport:
    before = as_it_stands(runner, delivery.dataset_name, delivery.dataset_id)
    folder = _incoming(runner, delivery)
    problems, opened = list(delivery.refused), []
    for upload in delivery.uploads:
        try:
            if not archives.members(folder / upload.sha256, upload.name):
                raise BadFile("is a zip with nothing in it.")
            opened.append(upload)
        except BadFile as error:
            problems.append(_problem(upload.name, str(error)))
    fates = pd.concat(
        [parts.SCHEMAS["files"].empty_table().to_pandas()]
        + [part.arrow("files").to_pandas() for part in readings(before, opened, folder)]
    )
    read = fates[fates["status"] == parts.READ]
    problems += _problems(fates)
    if read.empty:
        return ImportReport(before.name, 0, 0, 0, 0, problems)

    added = Added(tuple(sorted({Upload(row.upload, row.sha256) for row in read.itertuples()})))
    uploads = before.folder / "uploads"
    for sha256 in {upload.sha256 for upload in added.uploads}:
        files.keep_also(folder / sha256, uploads)  # not moved, in case this process dies and the job starts again
    try:
        copies = replace(before, changes=(*before.changes, added)).table("copies")
    except BadFile as error:
        names = ", ".join(upload.name for upload in added.uploads[:3]) + ", ..." * (len(added.uploads) > 3)
        return ImportReport(before.name, 0, 0, 0, 0, [*problems, _problem(names, str(error))])
    earlier = set(before.table("matches")["match_id"]) if before.changes else set()
    brought = set(copies.loc[copies["source"].isin(read["source"]), "match_id"])
    new = max(copies["match_id"].nunique() - len(earlier), 0)
    runner.report(1)  # the last moment to cancel
    changes.record(runner.workspace, before.id, added)
    return ImportReport(
        before.name, len(read), new, max(len(brought) - new, 0), int((read["detail"] == totals.FORMAT).sum()), problems
    )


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
    return f"{file}, {cause}" if cause.startswith("row ") else f"{file}: {cause}"


def _incoming(runner: Runner, delivery: Delivery) -> Path:
    return runner.workspace.dataset_folder(delivery.dataset_id) / "incoming" / delivery.id
