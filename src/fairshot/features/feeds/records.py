"""What is kept of feeds and of the reports that wait. The server reads it as it starts, so nothing here is heavy."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from fairshot.workspace import Workspace
from fairshot.workspace.records.documents import Documents

FOLDER, STATSBOMB, WYSCOUT = "folder", "statsbomb", "wyscout"
USUAL_MINUTES = 60


class Seen(Struct, frozen=True, array_like=True):
    stamp: str
    sha256: str = ""
    problem: str = ""


class Feed(Struct, frozen=True):
    source: str
    place: str  # a folder's path, or a season's ids
    title: str
    every_minutes: int | None = None  # 0 is only when asked; a folder's None is as soon as a file is there
    asked_at: float = 0
    checked_at: float = 0
    complete_at: float = 0  # when the source was last asked what it has, and answered
    outcome: str = ""
    failures: tuple[str, ...] = ()  # of the last check
    seen: dict[str, Seen] = {}  # by the name of its upload

    @property
    def id(self) -> str:
        return f"{self.source} {self.place}"

    @property
    def problems(self) -> list[str]:
        return [*self.failures, *dict.fromkeys(it.problem for it in self.seen.values() if it.problem)]


class Feeds(Struct, frozen=True):
    feeds: tuple[Feed, ...] = ()


class Run(Struct, frozen=True):
    """A template's report on one match."""

    id: str
    template: str
    match_id: str
    title: str
    headline: str
    made_from: str  # a key of the dataset's version, its xG model and the template
    corrected: bool = False  # since a report on it was sent
    token: str = ""  # of its link, once it has been sent


class Routine(Struct, frozen=True):
    """The templates that run by themselves."""

    known: dict[str, dict[str, str]] = {}  # by template: the files behind each match that it has dealt with
    runs: tuple[Run, ...] = ()
    sent: dict[str, tuple[str, ...]] = {}  # by template: match ids
    failures: tuple[str, ...] = ()
    done_for: str = ""  # the `mark` that it last ran on


FEEDS, ROUTINES = Documents("feeds", Feeds), Documents("routine", Routine)


def feeds(workspace: Workspace, dataset_id: str) -> tuple[Feed, ...]:
    return (FEEDS.get(workspace, dataset_id) or Feeds()).feeds


def routine(workspace: Workspace, dataset_id: str) -> Routine:
    return ROUTINES.get(workspace, dataset_id) or Routine()


def change_feeds(workspace: Workspace, dataset_id: str, change: Callable[[tuple[Feed, ...]], list[Feed]]) -> None:
    FEEDS.amend(workspace, dataset_id, "", lambda it: Feeds(tuple(change(it.feeds))))


def update(workspace: Workspace, dataset_id: str, feed: Feed, **fields: object) -> None:
    """Only these fields, and only if it is still followed."""
    change_feeds(workspace, dataset_id, lambda now: [replace(it, **fields) if it.id == feed.id else it for it in now])


def mark(workspace: Workspace, dataset_id: str) -> str:
    """It changes with the dataset's log, its xG model and its templates, and takes no table to work out."""
    rows = workspace.read(
        """SELECT count(*), total(checksum) FROM changes WHERE dataset = ?
        UNION ALL SELECT count(*), total(checksum) FROM saved WHERE dataset = ? AND kind = 'template'""",
        dataset_id,
        dataset_id,
    )
    return str([*map(tuple, rows), xg_version(workspace, dataset_id)])


def xg_version(workspace: Workspace, dataset_id: str) -> int:
    """The first counts as there before it is fitted, since a report will fit it."""
    return int(workspace.read("SELECT max(number) FROM pins WHERE dataset = ? AND kind = 'xg'", dataset_id)[0][0] or 1)


def lock_file(workspace: Workspace, dataset_id: str, what: str = "sync") -> Path:
    return workspace.locks_folder / f"{dataset_id}-{what}"


def lock(workspace: Workspace, dataset_id: str, what: str = "sync") -> FileLock:
    """Its file stays, so that any number of waiters take turns."""
    workspace.locks_folder.mkdir(exist_ok=True)
    return FileLock(lock_file(workspace, dataset_id, what))
