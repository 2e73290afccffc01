"""Reading many files. A part is a few dozen of them, read by one worker and stored together."""

import functools
import hashlib
import logging
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from fairshot.errors import BadFile
from fairshot.ingest import formats, reading, workers
from fairshot.ingest.files import archives, unusable
from fairshot.ingest.files.archives import Member, Packed
from fairshot.ingest.providers import pairs
from fairshot.ingest.reading import Reading
from fairshot.ingest.sheets.own import mapping
from fairshot.tables import TEXT, schema

READ, SKIPPED, BAD = "read", "skipped", "bad"
WAITING = "waiting"  # one file of a pair, until it is read again with the other
_TOLD = ("layout", "dates", "encoding", "accented")  # what a reading says about its file
SCHEMAS = {
    **{name: columns.append(pa.field("source", TEXT)) for name, columns in reading.SCHEMAS.items()},
    "files": schema(
        source=TEXT, upload=TEXT, sha256=TEXT, file=TEXT, status=TEXT, detail=TEXT, **dict.fromkeys(_TOLD, TEXT)
    ),
}
_PART_BYTES = 48 * 2**20
# joblib lets workers run ahead of whoever stores their parts, so memory is bounded by handing out a few at a time.
_PARTS_AT_A_TIME = 16


@dataclass(frozen=True)
class Source:
    """A file to read, and the upload that holds it."""

    upload: str
    sha256: str
    stored_at: Path
    member: Member
    mappings: tuple[str, ...] = ()
    encoding: str | None = None
    half: pairs.Half | None = None  # once it is known to be one of a pair
    partner: "Source | None" = None

    @functools.cached_property
    def id(self) -> str:
        place = (self.sha256, self.member.path, self.member.entries, self.mappings, self.encoding)
        return hashlib.sha256(repr((place, bool(self.half), self.partner and self.partner.id)).encode()).hexdigest()[
            :20
        ]


Part = tuple[Source, ...]


@dataclass(frozen=True)
class Parcel:
    """All that a worker needs to read a source, on any machine."""

    file: dict[str, str]  # the start of its row of `files`
    passed_over: str | None
    packed: Packed
    mappings: tuple[str, ...]
    encoding: str | None
    half: pairs.Half | None
    partner: Packed | None


def split(sources: Sequence[Source]) -> list[Part]:
    """Each archive gets parts of its own, which other uploads cannot change. Loose files share theirs."""
    parts: list[list[Source]] = []
    size, previous = 0, None
    for source in sorted(sources, key=lambda source: (bool(source.member.entries), source.upload, source.sha256)):
        archive = (source.upload, source.sha256) if source.member.entries else ()
        if archive != previous or size >= _PART_BYTES:
            parts.append([])
            size, previous = 0, archive
        parts[-1].append(source)
        size += source.member.size
    return [tuple(part) for part in parts]


def paired(batches: Sequence[Sequence[Source]]) -> list[list[Source]]:
    """The halves of each batch, with their partners: the latest that were uploaded."""
    others = [other for batch in reversed(batches) for other in batch]
    return [[replace(source, partner=_partner(source, others)) for source in batch] for batch in batches]


def _partner(source: Source, others: Sequence[Source]) -> Source | None:
    return next((other for other in others if source.half and other.half and source.half.goes_with(other.half)), None)


def read_parts(parts: Sequence[Part]) -> Generator[dict[str, pa.Table], None, None]:
    """In the order given, by several workers when there is enough to pay for starting them."""
    size = sum(source.member.size for part in parts for source in part)
    with workers.pool(min(len(parts), size // _PART_BYTES)) as pool:
        for start in range(0, len(parts), _PARTS_AT_A_TIME):
            with archives.Opener() as opener:
                parcels = [
                    [_parcel(opener, source, pool.same_disk) for source in part]
                    for part in parts[start : start + _PARTS_AT_A_TIME]
                ]
            yield from pool.map(read_part, parcels)


def read_part(parcels: Sequence[Parcel]) -> dict[str, pa.Table]:
    """Every table, with a `source` column, and a `files` table that says what became of each file."""
    readings, files = {}, []
    for parcel in parcels:
        status, read = _read(parcel)
        readings[parcel.file["source"]] = read
        files.append(parcel.file | {"status": status, "detail": read.format} | {it: getattr(read, it) for it in _TOLD})
    return stacked(readings) | {"files": pa.Table.from_pylist(files, SCHEMAS["files"])}


def stacked(readings: Mapping[str, Reading]) -> dict[str, pa.Table]:
    """The tables of these sources, one under another."""
    by_table = {name: [columns.empty_table()] for name, columns in SCHEMAS.items()}
    for source, read in readings.items():
        mark = pa.scalar(source, TEXT)
        for name, table in read.tables.items():
            by_table[name].append(table.append_column("source", pa.repeat(mark, len(table))))
    return {name: pa.concat_tables(pieces) for name, pieces in by_table.items()}


def _parcel(opener: archives.Opener, source: Source, same_disk: bool) -> Parcel:
    path, partner, passed_over = source.member.path, source.partner, None
    if "/" in path and archives.is_stray(path):
        passed_over = "is not needed."
    elif source.member.entries and path.casefold().endswith(".zip"):
        passed_over = "is a zip, whose files are listed on their own."
    return Parcel(
        {"source": source.id, "upload": source.upload, "sha256": source.sha256, "file": path},
        passed_over,
        Packed() if passed_over else opener.packed(source.stored_at, source.member, same_disk),
        source.mappings,
        source.encoding,
        source.half,
        opener.packed(partner.stored_at, partner.member, same_disk) if partner else None,
    )


def _read(parcel: Parcel) -> tuple[str, Reading]:
    """For a file that is not read, the reading's format is the reason."""
    if parcel.passed_over:
        return SKIPPED, Reading(parcel.passed_over, {})
    path = parcel.file["file"]
    try:
        if parcel.half:
            return READ, _read_pair(parcel, parcel.half)
        mappings = [mapping.from_json(text) for text in parcel.mappings]
        read = formats.read_file(parcel.packed.within_limits(), path, mappings, parcel.encoding)
    except formats.NotNeeded as why:
        return SKIPPED, Reading(str(why), {})
    except BadFile as error:
        layout = getattr(error, "layout", None)  # a table of numbers, which a mapping could describe, is no stray
        stray = "/" in path and isinstance(error, formats.UnknownFormat | unusable.Unusable) and not layout
        return SKIPPED if stray else BAD, Reading(str(error), {}, layout)
    except (OSError, MemoryError):  # these are about the machine, and must not be stored as the file's fate
        raise
    except Exception as error:
        logging.getLogger(__name__).debug("%s could not be read", path, exc_info=True)
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        return BAD, Reading(f"holds something that Fairshot's reader did not expect ({cause}).", {})
    return WAITING if "halves" in read.tables else READ, read


def _read_pair(parcel: Parcel, half: pairs.Half) -> Reading:
    """The match belongs to its event file, which is read again whenever its details are corrected."""
    if parcel.partner is None:
        raise BadFile(half.lacks())
    if not half.has_events:
        return Reading(half.kind, {})
    return pairs.read_pair(half.provider, parcel.packed.content(), parcel.partner.content(), parcel.file["file"])
