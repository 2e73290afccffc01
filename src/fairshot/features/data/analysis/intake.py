"""Reading a delivery's uploads: what becomes of each file, and the changes that would bring them into the dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from msgspec.structs import replace

from fairshot.datasets import remembered_mappings
from fairshot.datasets.dataset import Dataset, readings
from fairshot.errors import BadFile
from fairshot.features.data.analysis import export_reading, renaming
from fairshot.ingest import formats, parts
from fairshot.ingest.files import archives, unusable, zip_limits
from fairshot.workspace.records import changes
from fairshot.workspace.records.changes import Added, Change, File, Overlap, Reread, Upload

UploadId = tuple[str, str]


@dataclass(frozen=True)
class Intake:
    uploads: dict[UploadId, Upload]  # with the mappings that their sheets call for
    fates: pd.DataFrame  # a row of the `files` table for each file
    remembered: set[str]  # the files that got a remembered mapping
    problems: list[str]

    @property
    def read(self) -> pd.DataFrame:
        return with_data(self.fates)

    @property
    def useful(self) -> list[Upload]:
        return sorted({self.uploads[row.upload, row.sha256] for row in self.read.itertuples()})


def with_data(files: pd.DataFrame) -> pd.DataFrame:
    """The rows of a `files` table that were read, but for mappings."""
    return files[(files["status"] == parts.READ) & (files["detail"] != formats.MAPPING)]


def problem(file: str, cause: str) -> str:
    return f"{file}, {cause}" if cause.startswith(("row ", "on its sheet ")) else f"{file}: {cause}"


def take_in(before: Dataset, delivered: Sequence[Upload], folder: Path) -> Intake:
    """A sheet shows its columns only when it is read. So it is read again, with a mapping that came along as a file
    or else with the one remembered for those columns. An upload that the dataset holds is read as it was before.
    """
    held, uploads, problems = changes.uploads(before.changes), {}, []
    for upload in delivered:
        try:
            if not (members := archives.members(folder / upload.sha256, upload.name)):
                raise BadFile("is a zip with nothing in it.")
            export_reading.refuse_if_nested(members)
            if upload.id not in held:
                zip_limits.check(folder / upload.sha256, members)
            uploads[upload.id] = _on_top_of(held[upload.id], upload) if upload.id in held else upload
        except BadFile as error:
            problems.append(problem(upload.name, str(error)))
    known, remembered = remembered_mappings.by_layout(before.workspace), set()
    while True:
        read = readings(before.after(Added(tuple(uploads.values()))), folder)[-1] if uploads else []
        fates = pd.concat(
            [parts.SCHEMAS["files"].empty_table().to_pandas(), *(part.arrow("files").to_pandas() for part in read)],
            ignore_index=True,
        )
        along = [text for part in read for text in part.arrow("mappings")["mapping"].to_pylist()]
        as_read = dict(uploads)
        for row in fates.dropna(subset="layout").itertuples():
            upload = uploads[row.upload, row.sha256]
            offered = [*upload.mappings, *along]
            settled = upload.id in held and row.status == parts.READ
            if row.layout in known and not settled and not remembered_mappings.meant_for(offered, row.layout, row.file):
                offered.append(known[row.layout])
                remembered.add(row.file)
            uploads[upload.id] = replace(upload, mappings=tuple(dict.fromkeys(offered)))
        if uploads == as_read:
            fates = fates[fates["status"] != parts.WAITING]
            return Intake(uploads, fates, remembered, problems + _problems(fates))


def changes_for(before: Dataset, intake: Intake) -> list[Change]:
    """The uploads' files must be in the dataset's folder by now."""
    held, made = changes.uploads(before.changes), list[Change]()
    for upload in (upload for upload in intake.useful if upload.id in held):
        if paths := _read_otherwise(before, intake, upload):
            made.append(_reread(before.after(*made), upload, paths))
    new = [upload for upload in intake.useful if upload.id not in held]
    if uploads := new or ([] if made else _to_be_latest_again(before, intake.useful)):
        added, so_far = Added(tuple(uploads)), before.after(*made)
        if renaming.has_edits(before) and intake.read["layout"].notna().any():
            added = replace(added, renamed=renaming.of_repeated_shots(so_far, so_far.after(added)))
        made.append(added)
    return made


def _on_top_of(held: Upload, asked: Upload) -> Upload:
    mappings, encodings = (*asked.mappings, *held.mappings), (*asked.encodings, *held.encodings)
    return replace(held, mappings=tuple(dict.fromkeys(mappings)), encodings=tuple(dict.fromkeys(encodings)))


def _read_otherwise(before: Dataset, intake: Intake, upload: Upload) -> tuple[str, ...]:
    """The files of an upload that the dataset holds, which now have another mapping or another encoding."""
    held = changes.uploads(before.changes)[upload.id]
    if held == upload:
        return ()

    def ways(files: pd.DataFrame, of: Upload) -> dict[str, object]:
        own = files[(files["upload"] == of.name) & (files["sha256"] == of.sha256)].fillna("")
        return {
            it.file: (it.encoding, it.layout and remembered_mappings.meant_for(of.mappings, it.layout, it.file))
            for it in own.itertuples()
        }

    then = ways(before.table("files"), held)
    return tuple(path for path, way in ways(intake.fates, upload).items() if way != then.get(path))


def _reread(before: Dataset, upload: Upload, paths: tuple[str, ...]) -> Reread:
    """What these files replaced unasked, or were replaced by, is written down: read otherwise, they may not show it."""
    file = {it.source: File(it.sha256, it.file) for it in before.table("files").itertuples()}
    concerned = {File(upload.sha256, path) for path in paths}
    standing = tuple(
        Overlap(file[later], file[earlier], tuple(sorted(rows["key"])))
        for (later, earlier), rows in before.table("replaced").groupby(["later", "earlier"])
        if concerned & {file[later], file[earlier]}
    )
    renamed, people = renaming.of_reread_rows(before, before.after(Reread(upload, paths, standing)))
    return Reread(upload, paths, standing, renamed, people)


def _to_be_latest_again(before: Dataset, uploads: Sequence[Upload]) -> list[Upload]:
    """Uploading a file again puts it back in front. Uploading it together with what came after it changes nothing."""
    ids = {upload.id for upload in uploads}
    batches = [own for batch in changes.batches(before.changes) if (own := [it for it in batch if it.id in ids])]
    if not batches or batches[-1] == changes.batches(before.changes)[-1]:
        return []
    files, copies = before.table("files"), before.table("copies")
    outranked = files["source"].isin(copies.loc[~copies["kept"], "source"]) | files["layout"].isna()
    return [replace(it, format_1=False) for it in batches[-1] if it.sha256 in set(files.loc[outranked, "sha256"])]


def _problems(fates: pd.DataFrame) -> list[str]:
    """Bad files, and archives of nothing but strays. A loose stray is only worth a message if nothing was read."""
    problems = [problem(row.file, row.detail) for row in fates[fates["status"] == parts.BAD].itertuples()]
    nothing_read = not (fates["status"] == parts.READ).any()
    for (upload, _), own in fates.groupby(["upload", "sha256"]):
        if (own["status"] == parts.SKIPPED).all():
            if len(named := own[own["detail"].str.contains(unusable.CANNOT_USE, regex=False)]):
                problems.append(problem(named["file"].iloc[0], named["detail"].iloc[0]))
            elif own["file"].iloc[0] != upload:
                problems.append(problem(upload, f"holds no file that Fairshot reads. {formats.SUPPORTED}"))
            elif nothing_read:
                problems.append(problem(upload, own["detail"].iloc[0]))
    return problems
