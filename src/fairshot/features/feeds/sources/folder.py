"""A folder into which files are dropped. One that is still being copied is left for later."""

import os
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from fairshot.errors import BadFile, FairshotError
from fairshot.features.feeds.records import Feed
from fairshot.features.feeds.sources.offers import NOT_READY, Listing, Offer
from fairshot.ingest.files import archives
from fairshot.workspace import Workspace

QUIET_S = 2.0  # for which a file must have stayed as it is
STALLED_S = 600  # after which one that is still not whole is reported
_AGAIN_S = 60  # between looks at a file that is not ready, or at a folder that could not be read
_END_BYTES = 2**16
Files = dict[str, tuple[Path, os.stat_result]]


def checked(workspace: Workspace, given: Path) -> Path:
    if not given.is_absolute() or not given.is_dir():
        raise FairshotError(f"{given}: there is no such folder on the computer that runs Fairshot. Give its full path.")
    place = given.resolve()
    if place.is_relative_to(workspace.folder) or workspace.folder.is_relative_to(place):
        raise FairshotError(f"{given} holds Fairshot's own workspace, or is inside it. Choose another folder.")
    return place


def has_news(feed: Feed) -> bool:
    """From a look that opens no file. What the last check saw and could not take gets another try now and then."""
    again = not 0 <= time.time() - feed.checked_at < _AGAIN_S
    try:
        files = _files(Path(feed.place))
    except (OSError, FairshotError):
        return not feed.failures
    if any(it.problem and name not in files for name, it in feed.seen.items()) or (feed.failures and again):
        return True
    stamps = {name: it.stamp for name, it in feed.seen.items()}
    return not feed.failures and any(
        stamps.get(name) != _stamp(status)
        and _age_s(status) >= QUIET_S
        and (again or stamps.get(name) != _waiting(status))
        for name, (_, status) in files.items()
    )


def listing(workspace: Workspace, feed: Feed) -> Listing:
    files = _files(checked(workspace, Path(feed.place)))
    new = [
        status
        for name, (_, status) in files.items()
        if name not in feed.seen or feed.seen[name].stamp != _stamp(status)
    ]
    time.sleep(max([0, *(QUIET_S - _age_s(status) for status in new)]))
    being_written = cache(_being_written)

    def ready(file: Path, status: os.stat_result, _: Path) -> Path | None:
        try:
            if _stamp(file.stat()) != _stamp(status) or (_age_s(status) < STALLED_S and str(file) in being_written()):
                return None
            if is_whole(file):
                return file
            cause = "seems to be cut short. Copy it again; if it is whole, upload it on the Data page."
        except FileNotFoundError:
            return None
        except OSError as error:  # Windows lets nobody open a file while it is being copied
            cause = f"cannot be opened ({error.strerror})."
        if _age_s(status) < STALLED_S:
            return None
        raise BadFile(cause)

    in_order = sorted(files.items(), key=lambda it: (it[1][1].st_mtime_ns, it[0]))
    return Listing([Offer(name, _stamp(status), partial(ready, file, status)) for name, (file, status) in in_order])


def is_whole(file: Path) -> bool:
    """As far as its two ends can tell. The readers refuse a cut JSON or XML file too, but would take a cut sheet."""
    with file.open("rb") as stream:
        start = stream.read(_END_BYTES)
        stream.seek(max(stream.seek(0, os.SEEK_END) - _END_BYTES, 0))
        end = stream.read()
    if start.startswith(b"PK\x03\x04"):
        return zipfile.is_zipfile(file)
    if start.startswith((b"PAR1", b"\xd0\xcf")):  # Parquet, or an old workbook, which has no mark at its end
        return not start.startswith(b"PAR1") or end.endswith(b"PAR1")
    if not end or end.endswith(bytes(4)):  # room that was set aside for what is still to come
        return False
    start, end = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n"), end.replace(b"\0", b"")
    if closing := {b"[": b"]", b"{": b"}", b"<": b">"}.get(start[:1]):
        return end.rstrip().endswith(closing)
    header, last_row = start.partition(b"\n")[0], end.rpartition(b"\n")[2]
    delimiter = max((b",", b";", b"\t", b"|"), key=header.count)
    return not last_row or last_row.count(delimiter) >= header.count(delimiter)


def _files(place: Path) -> Files:
    """By the names that an import of the folder would give them. Links are not followed out of it."""
    files: Files = {}
    for entry in _entries(place):
        name = f"{place.name}/{Path(entry.path).relative_to(place).as_posix()}".encode(errors="replace").decode()
        with suppress(FileNotFoundError):
            if not archives.is_stray(name):
                files[name] = Path(entry.path), os.stat(entry)  # noqa: PTH116
        if len(files) > archives.MAX_FILES:
            raise FairshotError(f"{place}: holds more than the limit of {archives.MAX_FILES:,} files.")
    return files


def _entries(place: Path | str) -> Iterator[os.DirEntry[str]]:
    with os.scandir(place) as entries:
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                yield entry
            elif entry.is_dir(follow_symlinks=False) and not entry.name.startswith((".", "$")):
                with suppress(PermissionError, FileNotFoundError):  # such as a disk's lost+found
                    yield from _entries(entry.path)


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _waiting(status: os.stat_result) -> str:
    return NOT_READY + _stamp(status)


def _age_s(status: os.stat_result) -> float:
    """A copy may keep its original's time of writing, and another computer's clock may be ahead."""
    return min(abs(time.time() - at) for at in (status.st_mtime, status.st_ctime))


def _being_written() -> set[str]:
    """By this computer's programs, as far as the system tells."""
    import psutil

    opened = (file for it in psutil.process_iter(["open_files"]) for file in it.info["open_files"] or ())
    return {file.path for file in opened if getattr(file, "mode", "r") != "r"}
