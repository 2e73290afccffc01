"""Excel and Parquet files as the CSV text that every sheet reader takes."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from fairshot.errors import BadFile
from fairshot.ingest import archives, encodings, limits

if TYPE_CHECKING:
    import pyarrow.parquet as pq

MAX_CELLS = 200_000_000
MAX_EXCEL_CELLS = 30_000_000
_PARQUET, _XLSX, _XLS = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_binary(content: bytes) -> bool:
    return content.startswith((_PARQUET, _XLSX, _XLS))


def texts_of(content: bytes, encoding: str | None = None) -> list[str]:
    if is_binary(content):
        return list(named_texts(content).values())
    limits.check_content(content)
    return [encodings.decode(content, encoding).text]


def named_texts(content: bytes) -> dict[str, str]:
    """Each visible sheet of a workbook, by its name. A Parquet file is one text, without a name."""
    return {"": _parquet(content)} if content.startswith(_PARQUET) else _excel(content)


def check_parquet(file: "pq.ParquetFile") -> None:
    """By what it says that it holds."""
    names, described = file.schema_arrow.names, file.metadata
    limits.check_columns(len(names))
    limits.check_count(described.num_rows, limits.kind_of(as_text([["", *names]]).encode()))
    if described.num_rows * len(names) > MAX_CELLS:
        raise BadFile(f"holds more than the limit of {MAX_CELLS:,} cells. Split it.")
    if sum(described.row_group(n).total_byte_size for n in range(described.num_row_groups)) > archives.MAX_FILE_BYTES:
        raise BadFile(f"unpacks to more than the limit of {archives.MAX_FILE_BYTES // 2**20} MB. Split it.")


def as_text(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _excel(content: bytes) -> dict[str, str]:
    import python_calamine as calamine

    try:
        if content.startswith(_XLSX):
            _check_extent(content)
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


def _check_extent(content: bytes) -> None:
    """A sheet is read as one rectangle, so a single far cell can ask for more memory than there is."""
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


def _parquet(content: bytes) -> str:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_parquet(file)
        pieces, size = [as_text([file.schema_arrow.names])], 0
        for batch in file.iter_batches(2_000):
            pieces.append(as_text(zip(*(column.to_pylist() for column in batch.columns), strict=True)))
            if (size := size + len(pieces[-1])) > archives.MAX_FILE_BYTES:
                raise BadFile(f"unpacks to more than the limit of {archives.MAX_FILE_BYTES // 2**20} MB. Split it.")
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise BadFile(f"is a damaged Parquet file ({error}). Export it again.") from error
    return "".join(pieces)
