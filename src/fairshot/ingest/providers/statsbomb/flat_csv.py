"""A tidy UTF-8 table of events straight from its bytes. As text and then as cells, a season would take gigabytes."""

import csv
from collections.abc import Callable, Collection

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fairshot.ingest.sheets import delimited

_BLOCK_BYTES = 4 * 2**20
_REPEATING = pa.dictionary(pa.int32(), pa.string())


def sheet_of(
    content: bytes, header: str, name_for: Callable[[str], str | None], varied: Callable[[str], bool]
) -> pd.DataFrame | None:
    """As `delimited.sheet_under`, but the columns that are not `varied` are categories. None if it is not tidy."""
    delimiter = max(",;\t|", key=header.count)
    headings = next(csv.reader([header], delimiter=delimiter))
    names = {heading: name for heading in headings if (name := name_for(heading))}
    if f"{delimiter} " in header or len(set(names.values())) < sum(heading in names for heading in headings):
        return None
    types = {heading: pa.large_string() if varied(name) else _REPEATING for heading, name in names.items()}
    pieces: dict[str, list[pa.Array]] = {heading: [] for heading in names}
    try:
        for batch in pa.csv.open_csv(
            pa.BufferReader(content),
            pa.csv.ReadOptions(use_threads=False, block_size=_BLOCK_BYTES),
            pa.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
            pa.csv.ConvertOptions(
                column_types=types, include_columns=list(names), null_values=delimited.BLANKS, strings_can_be_null=True
            ),
        ):
            for heading, column in zip(names, batch.columns, strict=True):
                pieces[heading].append(_narrowed(column))
    except pa.ArrowException:
        return None
    if not all(pieces.values()):
        return None
    sheet = pd.DataFrame({name: _tidied(pieces.pop(heading)) for heading, name in names.items()}, copy=False)
    pa.default_memory_pool().release_unused()
    sheet.index += 2  # the row numbers that the analyst sees
    repeated, filled = True, False
    for heading, name in names.items():
        repeated &= sheet[name] == heading
        filled |= sheet[name].notna()
    return sheet if (kept := filled & ~pd.Series(repeated)).all() else sheet[kept]


def _narrowed(column: pa.Array) -> pa.Array:
    """Most columns have a few words, whose codes need a quarter of the room."""
    few = column.type == _REPEATING and len(column.dictionary) < 2**7
    return column.cast(pa.dictionary(pa.int8(), pa.string())) if few else column


def _tidied(pieces: Collection[pa.Array]) -> pd.Series:
    if not pa.types.is_dictionary(next(iter(pieces)).type):
        text = pc.utf8_trim_whitespace(pa.concat_arrays(pieces))
        return pd.Series(pc.if_else(pc.is_in(text, pa.array(delimited.BLANKS)), None, text), dtype="str")
    words = pa.chunked_array([piece.cast(_REPEATING) for piece in pieces]).to_pandas().array
    tidy = pd.Categorical(delimited.tidied(words.categories.tolist()))
    return pd.Series(tidy.take(words.codes, allow_fill=True))
