"""Bringing an export back. It is not kept as an upload: its files, log, models and reviews become the dataset's."""

import functools
import io
import re
import sqlite3
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import msgspec
from msgspec.structs import replace

from fairshot.datasets.dataset import Dataset
from fairshot.errors import BadFile
from fairshot.features.data.analysis import export_format
from fairshot.features.data.analysis.export_format import LABELS, MAPPINGS, MODELS, REVIEWS, WORK, Work
from fairshot.ingest.assembly import labels
from fairshot.ingest.files import archives, limits
from fairshot.ingest.sheets.own import mapping
from fairshot.workspace import migrations
from fairshot.workspace.disk import files
from fairshot.workspace.records import changes, models, reviews, saved
from fairshot.workspace.records.changes import Added, Change, Labelled, Upload

Openers = dict[str, Callable[[], IO[bytes]]]  # by name, from the top of the export


@dataclass(frozen=True)
class Export:
    work: Work
    log: list[tuple[float, Change]]  # the changes that the dataset lacks
    reviews: reviews.Everything
    uploads: set[str]  # their hashes

    def record_in(self, transaction: sqlite3.Connection, dataset: Dataset) -> None:
        """What the dataset has saved under the same name stays, and so does its model in use."""
        for made_at, change in self.log:
            changes.record_in(dataset.workspace, transaction, dataset.id, change, at=made_at)
        kinds = {models.XG, *(pin.kind for pin in self.work.pins)}
        versions = {kind: models.adopt(transaction, dataset.id, self.work.pins, kind) for kind in kinds}
        reviews.adopt(transaction, dataset.id, self.reviews, versions[models.XG])
        for thing in reversed(self.work.saved):
            own = replace(thing, dataset_id=dataset.id) if isinstance(thing, saved.NamedModel) else thing
            saved.adopt(transaction, dataset.id, own)


def exports_among(
    dataset: Dataset, uploads: Sequence[Upload], folder: Path
) -> tuple[list[Export], list[Upload], dict[str, str]]:
    """The exports, zipped or unpacked; the other uploads; and why any export cannot be read, by its name."""
    exports, faults, others = [], dict[str, str](), list(uploads)
    for top in _tops([upload.name for upload in uploads]):
        inside = [upload for upload in others if upload.name.startswith(top)]
        others = [upload for upload in others if upload not in inside]
        with _noting(faults, top.rstrip("/") or WORK):
            loose: Openers = {
                it.name.removeprefix(top): functools.partial(io.FileIO, folder / it.sha256) for it in inside
            }
            exports.append(_unpack(dataset, loose))
    for upload in [upload for upload in others if _is_export(folder / upload.sha256)]:
        others.remove(upload)
        with _noting(faults, upload.name), zipfile.ZipFile(folder / upload.sha256) as archive:
            exports.append(_unpack(dataset, _zipped(archive, (folder / upload.sha256).stat().st_size)))
    return exports, others, faults


def refuse_if_nested(members: Sequence[archives.Member]) -> None:
    if tops := _tops([member.path for member in members]):
        raise BadFile(f"holds a Fairshot export, {tops[0].rstrip('/')}, inside a zip. Upload the export by itself.")


def _tops(names: Sequence[str]) -> list[str]:
    """The folders that hold an export's own files."""
    known = set(names)
    tops = {name.removesuffix(WORK) for name in names if name.rpartition("/")[2] == WORK}
    return sorted(top for top in tops if {top + LABELS, top + REVIEWS} <= known)


def _is_export(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return bool(_tops(archive.namelist()))
    except archives.ZIP_FAULTS:
        return False


@contextmanager
def _noting(faults: dict[str, str], name: str) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        faults[name] = str(error)
    except (KeyError, msgspec.DecodeError, *archives.ZIP_FAULTS) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)[:200]
        faults[name] = f"is a damaged or incomplete Fairshot export ({cause}). Export it again."


def _zipped(archive: zipfile.ZipFile, size: int) -> Openers:
    entries, top = archive.infolist(), _tops(archive.namelist())[0]
    archives.check_packing(sum(entry.file_size for entry in entries), size)
    if beside := [
        it for it in archive.namelist() if not it.startswith(top) and it[-1] != "/" and not archives.is_stray(it)
    ]:
        raise BadFile(f"holds {beside[0]} beside a Fairshot export. Upload the export by itself.")
    return {entry.filename.removeprefix(top): functools.partial(archive.open, entry) for entry in entries}


def _unpack(dataset: Dataset, openers: Openers) -> Export:
    def keep(name: str, part: str, sha256: str | None = None) -> str:
        with openers[name]() as stream:
            kept = files.keep(stream, dataset.folder / part)
        if sha256 not in (None, kept):
            raise ValueError(f"{name} has been changed")
        return kept

    number = export_format.format_of(content := _small(openers, WORK))
    if number > export_format.FORMAT:
        raise BadFile("was exported by a newer Fairshot. Upgrade to read it.")
    work, everything = export_format.decode(content), reviews.decoded(_small(openers, REVIEWS))
    log = work.log if number > 1 else _log_of_format_1(work, openers, lambda name: keep(name, "uploads"))
    for sha256 in {upload.sha256 for _, it in work.log if isinstance(it, Added) for upload in it.uploads}:
        keep(work.files[sha256], "uploads", sha256)
    for sha256 in {it.sha256 for it in work.pins} | {it.sha256 for it in work.models}:
        if f"{MODELS}/{sha256}" in openers or not re.fullmatch("[0-9a-f]{64}", sha256):  # or it was damaged already
            keep(f"{MODELS}/{sha256}", "models", sha256)
    return Export(
        work, _lacking(dataset, log), everything, {sha256 for _, sha256 in changes.uploads([it for _, it in log])}
    )


def _small(openers: Openers, name: str) -> bytes:
    with openers[name]() as stream:
        content = stream.read(limits.JSON.most_bytes + 1)
    limits.check_content(content)
    return content


def _lacking(dataset: Dataset, log: list[tuple[float, Change]]) -> list[tuple[float, Change]]:
    """An edit that the dataset has had is not made again, even if it was undone. An upload that was undone is."""
    known = [
        entry.change
        for entry in changes.log(dataset.workspace, dataset.id)
        if not (entry.undone and isinstance(entry.change, Added))
    ]
    return [(made_at, change) for made_at, change in log if change not in known]


def _log_of_format_1(work: Work, openers: Openers, keep: Callable[[str], str]) -> list[tuple[float, Change]]:
    """Such an export has a numbered folder for each batch of uploads, and lists their mappings by path."""
    listed = _small(openers, MAPPINGS) if MAPPINGS in openers else b"{}"
    mappings = msgspec.json.decode(listed, type=dict[str, list[mapping.SheetMapping]]).get(mapping.MARKER, [])
    batches, labelled = defaultdict(list), defaultdict(list)
    for name in openers:
        if place := re.fullmatch(rf"uploads/{labels.BATCH_FOLDER}(\d+)/(.*[^/])", name):
            own = [
                replace(it, only="") if it.only == name else it
                for it in mappings
                if it.only not in openers.keys() - {name}
            ]
            upload = Upload(place[2], keep(name), tuple(it.to_json() for it in own))
            batches[int(place[1])].append(
                msgspec.convert(msgspec.to_builtins(upload) | migrations.AS_IN_FORMAT_1, Upload)
            )
    for row in labels.read(_small(openers, LABELS), LABELS).tables["labels"].to_pylist():
        labelled[row["competition"], row["season"]].append(row["match_id"])
    made: list[Change] = [Added(tuple(sorted(batches[number]))) for number in sorted(batches)]
    made += [*(Labelled(tuple(ids), *label) for label, ids in labelled.items()), *work.edits]
    return [(time.time(), change) for change in made]
