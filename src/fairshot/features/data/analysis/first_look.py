"""Whether files that have just been chosen look like more of a dataset."""

import itertools
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO

from fairshot import needs, tables
from fairshot.datasets.dataset import Dataset
from fairshot.errors import BadFile
from fairshot.ingest import formats
from fairshot.ingest.assembly import labels
from fairshot.ingest.files import archives, limits

_MOST_FILES, _MOST_BYTES = 5, 16 * limits.MB
_TOTALS = "totals"


def belong_to(dataset: Dataset, files: Sequence[tuple[str, IO[bytes]]]) -> bool:
    """If they are from a provider that it has, and their names give no competition that it lacks."""
    named = {labels.competition_from(name) for name, _ in files} - {None}
    held = set(dataset.table("matches")["competition"]) - {tables.UNKNOWN_COMPETITION}
    if named and held and not named & {*held, *map(labels.competition_from, held)}:
        return False
    kinds = (_kind(*file) for file in itertools.islice(_contents(files), _MOST_FILES))
    kind = next(filter(None, kinds), None)
    return kind in dataset.providers or (kind == _TOTALS and needs.Has.TOTALS in dataset.has)


def _contents(files: Sequence[tuple[str, IO[bytes]]]) -> Iterator[tuple[str, bytes]]:
    for name, stream in files:
        stream.seek(0)
        if not name.casefold().endswith(".zip"):
            yield name, _top(stream)
            continue
        with suppress(*archives.ZIP_FAULTS, OSError), zipfile.ZipFile(stream) as archive:
            for entry in (it for it in archive.infolist() if not it.is_dir() and not archives.is_stray(it.filename)):
                with archive.open(entry) as inside:
                    yield entry.filename, _top(inside)


def _top(stream: IO[bytes]) -> bytes:
    """The first rows of a long table will do."""
    content = stream.read(_MOST_BYTES)
    return content if len(content) < _MOST_BYTES else content[: content.rfind(b"\n", 0, limits.MB) + 1]


def _kind(name: str, content: bytes) -> str | None:
    try:
        limits.check_content(content)
        read = formats.read_file(content, name).tables
    except Exception as error:  # the import will say what is wrong with it
        return tables.OWN_SHEET if isinstance(error, BadFile) and getattr(error, "layout", None) else None
    ids = (
        table[column]
        for table in read.values()
        for column in ("provider", "match_id", "player_id", "team_id")
        if column in table.column_names
    )
    first = next((column.drop_null()[0].as_py() for column in ids if len(column.drop_null())), "")
    return _TOTALS if _TOTALS in read else first.partition(":")[0] or None
