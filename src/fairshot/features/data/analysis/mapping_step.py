"""What the analyst needs to describe a sheet: its cells, its words, a preview, and the way back into an import."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import msgspec
import pandas as pd

from fairshot import spreadsheet, tables
from fairshot.datasets import remembered_mappings
from fairshot.datasets.dataset import Dataset
from fairshot.errors import BadFile
from fairshot.features.data.analysis import importing
from fairshot.features.data.analysis.import_report import ImportReport, Unmapped
from fairshot.features.data.analysis.importing import Delivery
from fairshot.ingest import formats
from fairshot.ingest.files import archives, workbooks
from fairshot.ingest.sheets.own import coordinates, grid, reader, vocabulary
from fairshot.ingest.sheets.own.mapping import TEMPLATE, WORD_ROLES, Meaning, SheetMapping, from_json, layout_of
from fairshot.workspace.disk import files
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import changes
from fairshot.workspace.records.changes import Upload
from fairshot.workspace.records.uploads import checked

MOST_WORDS = 200


@dataclass(frozen=True)
class Sheet:
    path: str
    cells: pd.DataFrame
    earlier: SheetMapping | None  # the mapping that it was tried or read with

    @property
    def layout(self) -> str:
        return layout_of(self.cells.columns)


@dataclass(frozen=True)
class Word:
    heading: str
    text: str
    rows: int
    means: frozenset[str] | None  # None if it has to be asked


@dataclass(frozen=True)
class Preview:
    shots: pd.DataFrame
    own_goals: int
    other_rows: int
    doubt: str | None  # why it would be refused, though it can be drawn


def sheet_of(runner: Runner, delivery: Delivery, unmapped: Unmapped) -> Sheet:
    return _sheet(importing.incoming(runner, delivery) / unmapped.upload.sha256, unmapped.upload, unmapped.file)


def words(sheet: Sheet, columns: dict[str, str]) -> list[Word]:
    """Every different word in the columns that describe a shot, the commonest first."""
    listed = []
    for role in (role for role in WORD_ROLES if role in columns):
        heading, column = columns[role], sheet.cells[columns[role]].dropna()
        spellings = column.groupby(column.map(vocabulary.word_key)).agg(["first", "size"])
        if len(spellings) > MOST_WORDS:
            raise BadFile(
                f"{heading} has over {MOST_WORDS} different values, so it cannot say what kind of shot a row is."
            )
        for text, rows in spellings.sort_values("size", ascending=False, kind="stable").values:
            listed.append(
                Word(heading, text, rows, vocabulary.meaning(text, role, heading, sheet.earlier or reader.AS_TEMPLATE))
            )
    return listed


def listing(every: list[Word], chosen: dict[Meaning, list[Word]]) -> dict[Meaning, dict[str, list[str | int | bool]]]:
    """A mapping's `values`. The words that were not chosen are listed too, so that a new one can be noticed."""
    rest = [word for word in every if not any(word in picked for picked in chosen.values())]
    values: dict[Meaning, dict[str, list[str | int | bool]]] = {"other": {}}
    for meaning in get_args(Meaning):
        for word in chosen.get(meaning, rest):
            values.setdefault(meaning, {}).setdefault(word.heading, []).append(word.text)
    return values


def preview(sheet: Sheet, mapping: SheetMapping) -> Preview:
    rows = reader.read_rows(sheet.cells, mapping, sheet.path)
    shots = rows[~rows["own_goal"] & (rows["period"] != tables.SHOOT_OUT)]
    try:
        coordinates.check_believable(shots[["x", "y"]])
        doubt = None
    except BadFile as error:
        doubt = f"The sheet {error}"
    return Preview(shots, int(rows["own_goal"].sum()), len(sheet.cells) - len(rows), doubt)


def with_mapping(runner: Runner, delivery: Delivery, report: ImportReport, mapping: SheetMapping) -> Delivery:
    """A new delivery of the uploads that still wait. The mapping is for the waiting sheets with its columns, alone."""
    uploads = {it.upload.id: it.upload for it in report.unmapped}
    for it in report.unmapped:
        own = msgspec.structs.replace(mapping, only=it.file).to_json()
        uploads[it.upload.id] = msgspec.structs.replace(it.upload, mappings=(own, *uploads[it.upload.id].mappings))
    # The problems of the other uploads would be forgotten otherwise.
    others = tuple(it for it in report.problems if not it.startswith(tuple(name for name, _ in uploads)))
    following = _redelivered(runner, delivery.dataset_name, importing.incoming(runner, delivery), set(uploads.values()))
    return replace(following, refused=others)


def with_encoding(dataset: Dataset, file: pd.Series, encoding: str) -> Delivery:
    """`file` is a row of the `files` table."""
    upload = Upload(file["upload"], file["sha256"], encodings=((file["file"], encoding),))
    return _redelivered(dataset.runner, dataset.name, dataset.folder / "uploads", {upload})


def own_sheets(dataset: Dataset) -> pd.DataFrame:
    listed = dataset.table("files")
    return listed.dropna(subset="layout").sort_values("batch", ascending=False)


def mapping_of(dataset: Dataset, file: pd.Series) -> SheetMapping:
    """`file` is a row of `own_sheets`."""
    return remembered_mappings.used_by(file, _upload_of(dataset, file).mappings) or reader.AS_TEMPLATE


def map_again(dataset: Dataset, file: pd.Series) -> Delivery:
    delivery = _redelivered(dataset.runner, dataset.name, dataset.folder / "uploads", {_upload_of(dataset, file)})
    return replace(delivery, to_map=file["file"])


def template() -> bytes:
    return spreadsheet.to_csv(pd.DataFrame(columns=TEMPLATE)).encode("utf-8-sig")


def _upload_of(dataset: Dataset, file: pd.Series) -> Upload:
    return changes.uploads(dataset.changes)[file["upload"], file["sha256"]]


def _redelivered(runner: Runner, dataset_name: str, kept_in: Path, uploads: set[Upload]) -> Delivery:
    delivery = replace(importing.deliver(runner, dataset_name, ()), uploads=tuple(sorted(uploads)))
    for upload in uploads:
        files.keep_also(checked(kept_in / upload.sha256, upload.name), importing.incoming(runner, delivery))
    return delivery


@functools.lru_cache(maxsize=2)
def _sheet(stored_at: Path, upload: Upload, path: str) -> Sheet:
    """Of a workbook's tables, the first that cannot be read as things stand, or else the first that has shots."""
    member = next(member for member in archives.members(stored_at, upload.name) if member.path == path)
    with archives.Opener() as opener:
        content = opener.read(stored_at, member)
    texts = [it for it in workbooks.texts_of(content, upload.encoding_of(path)) if grid.header_row(it) is not None]

    def urgency(text: str) -> int:
        try:
            return 1 if formats.read_sheet(text, path, list(map(from_json, upload.mappings))).layout else 3
        except BadFile as error:
            return 0 if isinstance(error, reader.NeedsMapping) else 2

    text = min(texts, key=urgency)
    cells = grid.cells_under(text, grid.header_row(text) or 0)
    return Sheet(path, cells, remembered_mappings.meant_for(upload.mappings, layout_of(cells.columns), path))
