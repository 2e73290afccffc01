"""Excel and Parquet files as the CSV text that every sheet reader takes."""

import csv
import io
import itertools
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from fairshot.errors import BadFile
from fairshot.ingest.files import archives, encodings, limits

if TYPE_CHECKING:
    import pyarrow.parquet as pq

MAX_EXCEL_CELLS = 30_000_000
_PARQUET, _XLSX, _XLS = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_binary(content: bytes) -> bool:
    return content.startswith((_PARQUET, _XLSX, _XLS))


def texts_of(content: bytes, encoding: str | None = None) -> list[str]:
    return [it.text for it in decoded(content, encoding)]


def decoded(content: bytes, encoding: str | None = None) -> list[encodings.Decoded]:
    if is_binary(content):
        return [encodings.Decoded(text, None) for text in named_texts(content).values()]
    limits.check_content(content)
    return [encodings.decode(content, encoding)]


def named_texts(content: bytes) -> dict[str, str]:
    """Each visible sheet of a workbook, by its name. A Parquet file is one text, without a name."""
    return {"": _parquet(content)} if content.startswith(_PARQUET) else _excel(content)


def opened_parquet(content: bytes) -> "pq.ParquetFile":
    """Once it is known to be within the limits. A text that is stored once can stand in every row."""
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(content))
    groups = [file.metadata.row_group(n) for n in range(file.num_row_groups)]
    limits.check_columns(len(file.schema_arrow))
    limits.check_count(file.metadata.num_rows, kind := _kind_of_parquet(file))
    limits.check_values(sum(group.column(n).num_values for group in groups for n in range(group.num_columns)), kind)
    _check_unpacked(size := sum(group.total_byte_size for group in groups))
    texts = [it.path for it in file.schema if it.physical_type == "BYTE_ARRAY" and it.path == it.name]
    coded = pq.ParquetFile(pa.BufferReader(content), read_dictionary=texts)
    for number, name in itertools.product(range(len(groups)), texts):
        for chunk in coded.read_row_group(number, [name]).column(0).chunks:
            if pa.types.is_dictionary(chunk.type):
                lengths = pc.binary_length(chunk.dictionary)
                size += (pc.sum(lengths.take(chunk.indices)).as_py() or 0) - (pc.sum(lengths).as_py() or 0)
                _check_unpacked(size)
    return file


def table_rows(content: bytes) -> int:
    """What a Parquet file or a workbook says that it holds, unless those are events."""
    import pyarrow.parquet as pq

    if content.startswith(_PARQUET):
        file = pq.ParquetFile(pa.BufferReader(content))
        return file.metadata.num_rows if _kind_of_parquet(file) == limits.TABLE else 0
    return _checked_rows(content) if content.startswith(_XLSX) else 0


def _kind_of_parquet(file: "pq.ParquetFile") -> limits.Kind:
    return limits.kind_of(as_text([["", *file.schema_arrow.names]]).encode())


def _check_unpacked(size: int) -> None:
    if size > archives.MAX_FILE_BYTES:
        raise BadFile(f"unpacks to more than the limit of {archives.MAX_FILE_BYTES // 2**20} MB. Split it.")


def as_text(rows: Iterable[Sequence[Any]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _excel(content: bytes) -> dict[str, str]:
    import python_calamine as calamine

    try:
        if content.startswith(_XLSX):
            _checked_rows(content)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        return {
            sheet.name: as_text(
                map(
                    _whole, book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
                )
            )
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        }
    except (calamine.CalamineError, OSError, *archives.ZIP_FAULTS) as error:
        raise BadFile(
            f"is not an Excel workbook that can be opened ({error}). Save it again, without a password."
        ) from error


def _whole(row: list[Any]) -> list[Any]:
    """Excel keeps every number as a float, and the shirt number 9 is not "9.0"."""
    return [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]


def _checked_rows(content: bytes) -> int:
    """A sheet is read as one rectangle, so a single far cell can ask for more memory than there is."""
    in_all = 0
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if sum(entry.file_size for entry in book.infolist()) > archives.MAX_FILE_BYTES:
            raise BadFile(f"unpacks to more than the limit of {archives.MAX_FILE_BYTES // 2**20} MB. Save it as CSV.")
        archives.check_packing(sum(entry.file_size for entry in book.infolist()), len(content))
        for name in book.namelist():
            filled = re.finditer(
                rb'\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>', book.read(name) if "sheets/" in name else b""
            )
            letters, rows = set(), 0
            for cell in filled:
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            columns = max((sum((c - 64) * 26**at for at, c in enumerate(word[::-1])) for word in letters), default=0)
            limits.check_columns(len(letters))
            if rows * columns > MAX_EXCEL_CELLS:
                raise BadFile(
                    f"has a sheet past the limit of {MAX_EXCEL_CELLS:,} cells. Clear its far cells, or split it."
                )
            limits.check_count(in_all := in_all + rows, limits.TABLE)
    return in_all


def _parquet(content: bytes) -> str:
    try:
        file = opened_parquet(content)
        pieces, size = [as_text([file.schema_arrow.names])], 0
        for batch in file.iter_batches(2_000):
            pieces.append(as_text(zip(*(column.to_pylist() for column in batch.columns), strict=True)))
            _check_unpacked(size := size + len(pieces[-1]))
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise BadFile(f"is a damaged Parquet file ({error}). Export it again.") from error
    return "".join(pieces)
