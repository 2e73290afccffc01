"""A dataset is its log of changes. Its tables can always be rebuilt from that, so any change can be undone."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from fairshot.roles import Right
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.people import access


class Upload(msgspec.Struct, frozen=True, order=True):
    name: str
    sha256: str
    mappings: tuple[str, ...] = ()  # as JSON, for the analyst's own sheets in it
    encodings: tuple[tuple[str, str], ...] = ()  # a file's path, or "" for any, and the encoding chosen for it
    format_1: bool = False  # stored when Fairshot guessed what a sheet replaces; those guesses stand
    templates_in_metres: bool = False  # as format 1 took them to be, without asking
    exports_known: bool = False  # stored since sites' and platforms' exports have had readers of their own

    @property
    def id(self) -> tuple[str, str]:
        return self.name, self.sha256

    def encoding_of(self, path: str) -> str | None:
        return next((encoding for file, encoding in self.encodings if file in (path, "")), None)


class Added(msgspec.Struct, frozen=True, tag="added"):
    """Files that were uploaded together.

    Here and below, `renamed` has the new ids of what the change gives other ids, so that earlier edits follow them.
    """

    uploads: tuple[Upload, ...]
    renamed: dict[str, str] = {}


class File(msgspec.Struct, frozen=True):
    sha256: str  # of its upload
    path: str


class Overlap(msgspec.Struct, frozen=True):
    later: File
    earlier: File
    rows: tuple[str, ...]  # those that go: the earlier file's if it is replaced, and the later one's if it is kept


class Reread(msgspec.Struct, frozen=True, tag="reread"):
    """Another mapping or encoding for some files of an upload, which keeps its place in the log."""

    upload: Upload
    paths: tuple[str, ...]
    replacing: tuple[Overlap, ...] = ()  # the corrections that these files are part of, and that nobody was asked about
    renamed: dict[str, str] = {}
    people: dict[str, str] = {}  # the players and teams who go by another id


Word = Literal["replace", "add", "keep"]


class Answered(msgspec.Struct, frozen=True, tag="answered"):
    """What is to become of a file that overlaps earlier ones."""

    word: Word
    overlaps: tuple[Overlap, ...]
    renamed: dict[str, str] = {}


class Labelled(msgspec.Struct, frozen=True, tag="labelled"):
    """The analyst's own competition and season for some matches."""

    match_ids: tuple[str, ...]
    competition: str
    season: str


class ColumnsChosen(msgspec.Struct, frozen=True, tag="columns"):
    """Which column is which, in the tables of totals of one level."""

    level: str
    defensive: tuple[str, ...]
    attacking: tuple[str, ...]
    minutes: str | None
    minutes_each: int  # 90 if that column counts matches
    possession: str | None
    outcome: str | None
    averages: bool = False  # all the counts are per match or per 90, not totals
    per_90: tuple[str, ...] | None = None  # otherwise, the columns that are; None leaves it to their numbers

    @property
    def columns(self) -> set[str]:
        return {*self.defensive, *self.attacking, *filter(None, (self.minutes, self.possession, self.outcome))}


class Excluded(msgspec.Struct, frozen=True, tag="excluded"):
    """A shot that a reviewer found to be a tagging error."""

    shot_id: str
    reason: str
    reviewer: str


class Merged(msgspec.Struct, frozen=True, tag="merged"):
    """Two ids of one player, or of one team."""

    absorbed: str
    kept: str
    names: tuple[str, str]  # in that order, as they were


class Separated(msgspec.Struct, frozen=True, tag="separated"):
    """Two providers' players, or teams, that look like one and are not."""

    ids: tuple[str, str]
    names: tuple[str, str]


Change = Added | Reread | Answered | Labelled | ColumnsChosen | Excluded | Merged | Separated
_ONLY_THE_LOSER = {"replace": (False, True), "keep": (True, False)}  # as (the later file, the earlier one)


@dataclass(frozen=True)
class Entry:
    number: int
    made_at: float
    change: Change
    undone: bool
    made_by: str  # as for `access.names`


def log(workspace: Workspace, dataset_id: str) -> list[Entry]:
    rows = workspace.read("SELECT * FROM changes WHERE dataset = ? ORDER BY number", dataset_id)
    decoder = msgspec.json.Decoder(Change)
    return [
        Entry(row["number"], row["made_at"], decoder.decode(row["body"]), bool(row["undone"]), row["made_by"])
        for row in rows
    ]


def record(workspace: Workspace, dataset_id: str, *made: Change) -> None:
    """All of them, or none. The changes that were made last are not made again."""
    with workspace.transaction() as connection:
        if [entry.change for entry in log(workspace, dataset_id) if not entry.undone][-len(made) :] != list(made):
            record_in(workspace, connection, dataset_id, *made)


def record_in(
    workspace: Workspace, transaction: sqlite3.Connection, dataset_id: str, *made: Change, at: float | None = None
) -> None:
    person = access.require(workspace, Right.EDIT, dataset_id)
    rows = [(dataset_id, at or time.time(), msgspec.json.encode(change).decode(), person.id) for change in made]
    transaction.executemany("INSERT INTO changes (dataset, made_at, body, made_by) VALUES (?, ?, ?, ?)", rows)
    for what in dict.fromkeys(map(_in_the_log, made)):
        access.record(transaction, person, dataset_id, what)


def set_undone(workspace: Workspace, dataset_id: str, number: int, undone: bool) -> None:
    what = next((_in_the_log(it.change) for it in log(workspace, dataset_id) if it.number == number), "")
    with access.changing(workspace, Right.EDIT, dataset_id, f"{'undid' if undone else 'redid'}: {what}") as connection:
        sql = "UPDATE changes SET undone = ? WHERE dataset = ? AND number = ? AND undone != ?"
        connection.execute(sql, (undone, dataset_id, number, undone))


def _in_the_log(change: Change) -> str:
    match change:
        case Added(uploads):
            return f"added {uploads[0].name if len(uploads) == 1 else f'{len(uploads):,} files'}"
        case Reread(upload):
            return f"read {upload.name} another way"
        case Merged(names=(one, other)):
            return f"merged {one} and {other}"
        case Separated(names=(one, other)):
            return f"told {one} and {other} apart"
    return {
        Answered: "settled an overlap between files",
        Labelled: "corrected a competition or a season",
        ColumnsChosen: "chose the columns of a table",
        Excluded: "left out a shot",
    }[type(change)]


def batches(changes: Sequence[Change]) -> list[list[Upload]]:
    """The uploads, oldest batch first. One that was uploaded again counts in its latest batch only."""
    latest: dict[tuple[str, str], tuple[int, Upload]] = {}
    for number, change in enumerate(changes):
        if isinstance(change, Added):
            latest |= {upload.id: (number, upload) for upload in change.uploads}
        elif isinstance(change, Reread) and change.upload.id in latest:
            latest[change.upload.id] = latest[change.upload.id][0], change.upload
    by_batch: dict[int, list[Upload]] = {}
    for number, upload in sorted(latest.values()):
        by_batch.setdefault(number, []).append(upload)
    return list(by_batch.values())


def uploads(changes: Sequence[Change]) -> dict[tuple[str, str], Upload]:
    """By name and hash."""
    return {upload.id: upload for batch in batches(changes) for upload in batch}


def reread(changes: Sequence[Change]) -> list[File]:
    return [File(it.upload.sha256, path) for it in changes if isinstance(it, Reread) for path in it.paths]


def answers(changes: Sequence[Change]) -> list[tuple[Word, Overlap]]:
    """An answer lapses when the file that lost is uploaded again without the one that won."""
    standing: list[tuple[Word, Overlap]] = []
    for change in changes:
        if isinstance(change, Answered):
            standing += [(change.word, overlap) for overlap in change.overlaps]
        elif isinstance(change, Reread):
            standing += [("replace", overlap) for overlap in change.replacing]
        elif isinstance(change, Added) and standing:
            again = {upload.sha256 for upload in change.uploads}
            standing = [
                (word, it)
                for word, it in standing
                if (it.later.sha256 in again, it.earlier.sha256 in again) != _ONLY_THE_LOSER.get(word)
            ]
    return standing


def labels(changes: Sequence[Change]) -> dict[str, tuple[str, str]]:
    labelled: dict[str, tuple[str, str]] = {}
    for change in changes:
        if isinstance(change, Labelled):
            labelled |= dict.fromkeys(change.match_ids, (change.competition, change.season))
        labelled |= {new: labelled[old] for old, new in _renamed(change) if old in labelled}
    return labelled


def excluded(changes: Sequence[Change]) -> list[str]:
    shot_ids: set[str] = set()
    for change in changes:
        if isinstance(change, Excluded):
            shot_ids.add(change.shot_id)
        shot_ids |= {new for old, new in _renamed(change) if old in shot_ids}
    return sorted(shot_ids)


def merges(changes: Sequence[Change]) -> dict[str, str]:
    """Each absorbed id -> the id that it ends up under."""
    final: dict[str, str] = {}
    for change in changes:
        if isinstance(change, Merged):
            absorbed, kept = (final.get(key, key) for key in (change.absorbed, change.kept))
            if absorbed != kept:
                final = {key: kept if under == absorbed else under for key, under in final.items()} | {absorbed: kept}
        elif isinstance(change, Reread):
            now = change.people
            followed = {
                either: now.get(under, under) for key, under in final.items() for either in (key, now.get(key, key))
            }
            final = {key: under for key, under in (now | followed).items() if key != under}
    return final


def separated(changes: Sequence[Change]) -> list[tuple[str, str]]:
    return sorted(change.ids for change in changes if isinstance(change, Separated))


def _renamed(change: Change) -> Iterator[tuple[str, str]]:
    return iter(change.renamed.items() if isinstance(change, Added | Reread | Answered) else ())
