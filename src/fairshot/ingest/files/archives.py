"""The files inside an upload. Archives are read in memory, and nothing in them is ever written under its own name."""

import copy
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from fairshot.errors import BadFile
from fairshot.ingest.files import limits

MAX_UPLOAD_BYTES = 2_000 * 2**20
MAX_FILE_BYTES = 600 * 2**20
MAX_UNPACKED_BYTES = 20 * 2**30
MAX_FILES = 30_000
MAX_NESTING = 3
# Providers' files pack to a tenth or a twentieth of their size. Only the same few bytes over and over pack much better.
MAX_PACKING, _SMALL_ANYWAY = 100, 50 * 2**20
_HELD_UNCHECKED_BYTES = 32 * 2**20
# No honest compression needs more room than this, so an entry that claims to is cut short and found damaged.
_MOST_SWELLING, _HEADER_BYTES = 2, 1024

_DATA_SUFFIXES = (
    "",
    ".json",
    ".xml",
    ".csv",
    ".tsv",
    ".txt",
    ".xls",
    ".xlsx",
    ".xlsm",
    ".parquet",
    ".html",
    ".htm",
    ".zip",
)
EXPORTED_TABLES = "fairshot-tables"  # an export is rebuilt from its uploads
_STRAY_FOLDERS = ("__macosx", "three-sixty", EXPORTED_TABLES)
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError, ValueError)


@dataclass(frozen=True)
class Member:
    """One file: the upload itself, or an entry of it."""

    path: str  # as the analyst would name it: "season.zip/events/7.json"
    entries: tuple[int, ...]  # its place in each archive on the way in, since a zip can hold a name twice
    size: int


def is_stray(path: str) -> bool:
    """Whether a file found in a folder or an archive can be passed over unread."""
    name = PurePosixPath(path.casefold())
    return (
        name.suffix not in _DATA_SUFFIXES
        or name.name.startswith((".", "~$"))  # the second is the lock of an open workbook
        or any(folder in _STRAY_FOLDERS or folder == ".git" for folder in name.parts)
    )


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise BadFile(f"is larger than the limit of {MAX_UPLOAD_BYTES // 2**20:,} MB for one upload. Split it.")


def check_packing(unpacked: int, packed: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise BadFile(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB. Split it.")
    if unpacked > max(MAX_PACKING * packed, _SMALL_ANYWAY):
        raise BadFile(
            f"unpacks to more than the limit of {MAX_PACKING} times its own size, which no real data does. "
            "Check what is in it."
        )


def members(file: Path, name: str) -> list[Member]:
    """Every file of an upload, by name. Refuses an archive past the limits from its directory alone."""
    with file.open("rb") as stream:
        zipped = stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
    if not zipped:
        return [Member(name, (), file.stat().st_size)]
    inside: list[Member] = []
    unpacked, packed = 0, file.stat().st_size
    with _zip_faults(), zipfile.ZipFile(file) as archive:
        if "[Content_Types].xml" in archive.namelist():  # a workbook is a zip, but one file
            return [Member(name, (), file.stat().st_size)]
        for member in _walk(archive, Member(name, (), 0)):
            inside.append(member)
            unpacked += member.size
            if len(inside) > MAX_FILES:
                raise BadFile(f"holds more than the limit of {MAX_FILES:,} files. Split it.")
            check_packing(unpacked, packed)
    return sorted(inside, key=lambda member: (member.path, member.entries))


@dataclass(frozen=True)
class Packed:
    """A member on its way to a worker. An entry travels as its archive stores it, at about a tenth of its size."""

    stored: bytes | Path = b""
    entry: zipfile.ZipInfo | None = None
    fault: str | None = None  # why it could not be taken out

    def content(self) -> bytes:
        with self.opened() as (stream, size):
            return stream.read(size + 1)  # never more than the size that was checked

    def within_limits(self) -> bytes:
        """The content. A large file is gone through once beforehand, so that one past the limits is never held."""
        with self.opened() as (stream, size):
            content = stream.read(size + 1) if size <= _HELD_UNCHECKED_BYTES else None
            limits.check(stream if content is None else io.BytesIO(content), size)
        return self.content() if content is None else content

    @contextmanager
    def opened(self) -> Iterator[tuple[Any, int]]:
        if self.fault:
            raise BadFile(self.fault)
        if isinstance(self.stored, Path):
            with self.stored.open("rb") as stream:
                yield stream, self.stored.stat().st_size
        elif self.entry is None:
            yield io.BytesIO(self.stored), len(self.stored)
        else:  # each way of compressing has its own error for damage, and nothing else can go wrong in memory
            with _zip_faults((Exception,)), zipfile.ZipExtFile(io.BytesIO(self.stored), "r", self.entry) as stream:
                yield stream, self.entry.file_size


class Opener(ExitStack):
    """Takes members out, keeping the archives that it has opened until it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self._open: dict[tuple[Path, tuple[int, ...]], zipfile.ZipFile] = {}

    def read(self, file: Path, member: Member) -> bytes:
        return self.packed(file, member).within_limits()

    def packed(self, file: Path, member: Member, same_disk: bool = True) -> Packed:
        """A loose file stays where it is for a worker on the `same_disk`."""
        if member.size > MAX_FILE_BYTES:
            return Packed(fault=f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB for one file. Split it.")
        if not member.entries:
            return Packed(file if same_disk else file.read_bytes())
        try:
            with _zip_faults():
                return self._entry(file, member.entries)
        except BadFile as error:
            return Packed(fault=str(error))

    def _entry(self, file: Path, entries: tuple[int, ...]) -> Packed:
        outer = entries[:-1]
        if (file, outer) not in self._open:
            source = io.BytesIO(self._entry(file, outer).content()) if outer else file
            self._open[file, outer] = self.enter_context(zipfile.ZipFile(source))
        archive = self._open[file, outer]
        return _packed(archive, archive.infolist()[entries[-1]])


def _walk(archive: zipfile.ZipFile, parent: Member) -> Iterator[Member]:
    for place, entry in enumerate(archive.infolist()):
        if entry.is_dir():
            continue
        path = f"{parent.path}/{entry.filename}".replace("\\", "/")
        member = Member(path, (*parent.entries, place), entry.file_size)
        if path.casefold().endswith(".zip") and not is_stray(path):
            if len(member.entries) >= MAX_NESTING:
                raise BadFile(f"has zips nested more than {MAX_NESTING} deep. Unpack it first.")
            if entry.file_size > MAX_FILE_BYTES:
                raise BadFile(f"holds {entry.filename}, a zip of over {MAX_FILE_BYTES // 2**20} MB. Unpack it first.")
            yield member
            with zipfile.ZipFile(io.BytesIO(_packed(archive, entry).content())) as inner:
                yield from _walk(inner, member)
        else:
            yield member


def _packed(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Packed:
    if entry.flag_bits & 1:
        raise BadFile("is protected by a password. Zip it again without one.")
    # Described as uncompressed, the entry comes out as it is stored. Its checksum is checked when it is unpacked.
    as_stored = copy.copy(entry)
    as_stored.compress_type, as_stored.file_size = zipfile.ZIP_STORED, entry.compress_size
    del as_stored.CRC
    with archive.open(as_stored) as stream:
        return Packed(stream.read(_MOST_SWELLING * entry.file_size + _HEADER_BYTES), entry)


@contextmanager
def _zip_faults(faults: tuple[type[Exception], ...] = ZIP_FAULTS) -> Iterator[None]:
    try:
        yield
    except (MemoryError, BadFile):
        raise
    except faults as error:
        raise BadFile(f"is a damaged or incomplete zip ({error}). Download or zip it again.") from error
