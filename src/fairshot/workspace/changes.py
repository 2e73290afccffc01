"""A dataset is its log of changes. Its tables can always be rebuilt from that, so any change can be undone."""

import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from fairshot.workspace.catalogue import Workspace


class Upload(msgspec.Struct, frozen=True, order=True):
    name: str
    sha256: str
    mappings: tuple[str, ...] = ()  # as JSON, for the analyst's own sheets in it


class Added(msgspec.Struct, frozen=True, tag="added"):
    """Files that were uploaded together."""

    uploads: tuple[Upload, ...]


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


Change = Added | Labelled | ColumnsChosen | Excluded | Merged


@dataclass(frozen=True)
class Entry:
    number: int
    made_at: float
    change: Change
    undone: bool


def log(workspace: Workspace, dataset_id: str) -> list[Entry]:
    rows = workspace.read("SELECT * FROM changes WHERE dataset = ? ORDER BY number", dataset_id)
    decoder = msgspec.json.Decoder(Change)
    return [Entry(row["number"], row["made_at"], decoder.decode(row["body"]), bool(row["undone"])) for row in rows]


def record(workspace: Workspace, dataset_id: str, *made: Change) -> None:
    """All of them, or none."""
    with workspace.transaction() as connection:
        record_in(connection, dataset_id, *made)


def record_in(transaction: sqlite3.Connection, dataset_id: str, *made: Change) -> None:
    rows = [(dataset_id, time.time(), msgspec.json.encode(change).decode()) for change in made]
    transaction.executemany("INSERT INTO changes (dataset, made_at, body) VALUES (?, ?, ?)", rows)


def set_undone(workspace: Workspace, dataset_id: str, number: int, undone: bool) -> None:
    workspace.write("UPDATE changes SET undone = ? WHERE dataset = ? AND number = ?", int(undone), dataset_id, number)


def batches(changes: Sequence[Change]) -> list[list[Upload]]:
    """The uploads, oldest batch first. One that was uploaded again counts in its latest batch only."""
    added = [change for change in changes if isinstance(change, Added)]
    latest = {
        (upload.name, upload.sha256): (number, upload)
        for number, change in enumerate(added)
        for upload in change.uploads
    }
    by_batch: dict[int, list[Upload]] = {}
    for number, upload in sorted(latest.values()):
        by_batch.setdefault(number, []).append(upload)
    return list(by_batch.values())


def labels(changes: Sequence[Change]) -> dict[str, tuple[str, str]]:
    edits = [change for change in changes if isinstance(change, Labelled)]
    return {match_id: (edit.competition, edit.season) for edit in edits for match_id in edit.match_ids}


def excluded(changes: Sequence[Change]) -> list[str]:
    return sorted({change.shot_id for change in changes if isinstance(change, Excluded)})


def merges(changes: Sequence[Change]) -> dict[str, str]:
    """Each absorbed id -> the id that it ends up under."""
    final: dict[str, str] = {}
    for change in changes:
        if isinstance(change, Merged):
            absorbed, kept = (final.get(key, key) for key in (change.absorbed, change.kept))
            if absorbed != kept:
                final = {key: kept if under == absorbed else under for key, under in final.items()} | {absorbed: kept}
    return final
