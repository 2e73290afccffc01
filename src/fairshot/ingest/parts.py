"""Reading many files. A part is a few dozen of them, read by one worker and stored together."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import joblib
import pyarrow as pa

from fairshot.errors import BadFile
from fairshot.ingest import archives, formats, pairs, reading
from fairshot.ingest.archives import Member
from fairshot.ingest.own import mapping
from fairshot.ingest.reading import Reading
from fairshot.tables import TEXT, schema

READ, SKIPPED, BAD = "read", "skipped", "bad"
WAITING = "waiting"  # one file of a pair, until it is read again with the other
SCHEMAS = {
    **{name: columns.append(pa.field("source", TEXT)) for name, columns in reading.SCHEMAS.items()},
    "files": schema(source=TEXT, upload=TEXT, sha256=TEXT, file=TEXT, status=TEXT, detail=TEXT, layout=TEXT),
}
_PART_BYTES = 48 * 2**20
_MOST_WORKERS = 4  # each holds a part in memory


@dataclass(frozen=True)
class Source:
    """A file to read, and the upload that holds it."""

    upload: str
    sha256: str
    stored_at: Path
    member: Member
    mappings: tuple[str, ...] = ()
    half: pairs.Half | None = None  # once it is known to be one of a pair
    partner: "Source | None" = None

    @property
    def id(self) -> str:
        place = (self.sha256, self.member.path, self.member.entries, self.mappings)
        return hashlib.sha256(repr((place, bool(self.half), self.partner and self.partner.id)).encode()).hexdigest()[
            :20
        ]


Part = tuple[Source, ...]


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


def read_parts(parts: Sequence[Part]) -> Iterator[dict[str, pa.Table]]:
    """In the order given, on several cores when there is enough to pay for starting them."""
    size = sum(source.member.size for part in parts for source in part)
    workers = max(1, min(joblib.cpu_count(), _MOST_WORKERS, len(parts), size // _PART_BYTES))
    # Idle workers leave soon, which frees their memory for the fit and saves waiting for them at exit.
    parallel = joblib.Parallel(workers, return_as="generator", batch_size=1, idle_worker_timeout=1)
    yield from parallel(map(joblib.delayed(read_part), parts))


def read_part(part: Part) -> dict[str, pa.Table]:
    """Every table, with a `source` column, and a `files` table that says what became of each file."""
    found = {name: [columns.empty_table()] for name, columns in SCHEMAS.items()}
    files = []
    with archives.Opener() as opener:
        for source in part:
            status, read = _read(opener, source)
            for name, table in read.tables.items():
                found[name].append(table.append_column("source", pa.repeat(source.id, len(table))))
            file = {"source": source.id, "upload": source.upload, "sha256": source.sha256, "file": source.member.path}
            files.append(file | {"status": status, "detail": read.format, "layout": read.layout})
    found["files"].append(pa.Table.from_pylist(files, SCHEMAS["files"]))
    return {name: pa.concat_tables(pieces) for name, pieces in found.items()}


def _read(opener: archives.Opener, source: Source) -> tuple[str, Reading]:
    """For a file that is not read, the reading's format is the reason."""
    path = source.member.path
    contained = "/" in path
    if source.member.entries and path.casefold().endswith(".zip") and not archives.is_stray(path):
        return SKIPPED, Reading("is a zip, whose files are listed on their own.", {})
    if contained and archives.is_stray(path):
        return SKIPPED, Reading("is not needed.", {})
    try:
        if source.half:
            return READ, _read_pair(opener, source, source.half)
        mappings = [mapping.from_json(text) for text in source.mappings]
        read = formats.read_file(opener.read(source.stored_at, source.member), path, mappings)
    except formats.NotNeeded as why:
        return SKIPPED, Reading(str(why), {})
    except BadFile as error:
        stray = contained and isinstance(error, formats.UnknownFormat)
        return SKIPPED if stray else BAD, Reading(str(error), {}, getattr(error, "layout", None))
    return WAITING if "halves" in read.tables else READ, read


def _read_pair(opener: archives.Opener, source: Source, half: pairs.Half) -> Reading:
    """The match belongs to its event file, which is read again whenever its details are corrected."""
    if source.partner is None:
        raise BadFile(half.lacks())
    if not half.has_events:
        return Reading(half.kind, {})
    events, details = (opener.read(file.stored_at, file.member) for file in (source, source.partner))
    return pairs.read_pair(half.provider, events, details, source.member.path)
