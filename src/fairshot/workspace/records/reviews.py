"""What people have entered about a dataset. Answers are only ever added, so nobody overwrites another's."""

import hashlib
import sqlite3
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from fairshot.errors import FairshotError
from fairshot.roles import Right
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.people import access

MARKS = ("agree", "unsure", "disagree")
VERDICTS = ("Sign", "Watch again", "Not for us")
LONGEST_NAME, LONGEST_COMMENT = 80, 2_000


class Standing(Struct, frozen=True):
    player_id: str
    name: str
    team: str
    value: float
    low: float | None
    high: float | None
    sample: str  # in words, as on the card


class Snapshot(Struct, frozen=True):
    """A metric's numbers as a reviewer saw them, highest first. Answers name it, and so outlive a refit."""

    metric: str
    model_version: int
    players: tuple[Standing, ...]

    @property
    def id(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:24]


class Mark(Struct, frozen=True, tag="mark"):
    player_id: str
    mark: str  # agree, unsure or disagree
    comment: str = ""


class Pair(Struct, frozen=True, tag="pair"):
    players: tuple[str, str]
    better: str | None  # None: cannot say
    comment: str = ""


class Ranking(Struct, frozen=True, tag="ranking"):
    ranks: dict[str, float]  # by player id; 1 is best
    comments: dict[str, str] = {}


class Guess(Struct, frozen=True, tag="guess"):
    shot_id: str
    chance: float
    xg: float
    goal: int


class Claim(Struct, frozen=True, tag="claim"):
    """A frozen prediction."""

    kind: str
    players: tuple[str, ...]
    naive: tuple[str, ...]  # the top scorers at the time
    known_matches: tuple[str, ...]
    last_day: str | None  # of those matches


class ScoutReport(Struct, frozen=True, tag="scout"):
    player_id: str
    verdict: str  # of `VERDICTS`
    comment: str = ""


class Video(Struct, frozen=True, omit_defaults=True, tag="video"):
    match_id: str
    address: str  # or a file's path; empty once the video has been taken off
    kick_offs_s: tuple[int | float | None, ...]
    later: tuple[str, ...] = ()  # likewise, for each later period that has its own


Answer = Mark | Pair | Ranking | Guess | Claim | Video | ScoutReport
A = TypeVar("A", Mark, Pair, Ranking, Guess, Claim, Video, ScoutReport)


class Given(Struct, frozen=True):
    made_at: float
    reviewer: str
    snapshot: str | None
    answer: Answer


class Everything(Struct, frozen=True):
    """A dataset's answers, as an export holds them."""

    answers: list[Given] = msgspec.field(name="fairshot_answers")
    snapshots: dict[str, Snapshot]


@dataclass(frozen=True)
class Entered(Generic[A]):
    number: int
    made_at: float
    reviewer: str
    snapshot_id: str | None
    answer: A
    made_by: str  # who entered it, as for `access.names`


def checked_name(reviewer: str) -> str:
    if not reviewer.strip():
        raise FairshotError("Give the reviewer's name first.")
    return " ".join(reviewer.split())[:LONGEST_NAME]


def enter(
    workspace: Workspace, dataset_id: str, reviewer: str, answers: Sequence[Answer], seen: Snapshot | None = None
) -> bool:
    """All of them, or none. False if they only repeat what the reviewer said last."""
    said = [(seen and seen.id, msgspec.json.encode(answer).decode()) for answer in answers]
    right, what = {
        ScoutReport: (Right.RECRUIT, "reported on a player"),
        Video: (Right.EDIT, "changed a match's video"),
        Claim: (Right.EDIT, "froze a prediction"),
    }.get(type(answers[0]), (Right.EDIT, f"entered a review by {reviewer}"))
    with access.changing(workspace, right, dataset_id, what) as connection:
        sql = "SELECT snapshot, body FROM answers WHERE dataset = ? AND reviewer = ? ORDER BY number DESC LIMIT ?"
        if is_new := list(map(tuple, connection.execute(sql, (dataset_id, reviewer, len(said)))))[::-1] != said:
            _insert(connection, dataset_id, time.time(), reviewer, answers, seen, access.person(workspace).id)
    return is_new


def entered(workspace: Workspace, dataset_id: str, kind: type[A], metric: str | None = None) -> list[Entered[A]]:
    """Oldest first."""
    rows = workspace.read(
        """SELECT number, made_at, reviewer, snapshot, answers.body, made_by FROM answers
        LEFT JOIN snapshots ON snapshots.dataset = answers.dataset AND id = snapshot
        WHERE answers.dataset = ? AND kind = ? AND (? IS NULL OR metric = ?) ORDER BY number""",
        *(dataset_id, kind.__struct_config__.tag, metric, metric),
    )
    return [Entered(row[0], row[1], row[2], row[3], msgspec.json.decode(row[4], type=kind), row[5]) for row in rows]


def count(workspace: Workspace, dataset_id: str) -> int:
    """Of answers of every kind."""
    return int(workspace.read("SELECT count(*) FROM answers WHERE dataset = ?", dataset_id)[0][0])


def snapshot(workspace: Workspace, dataset_id: str, snapshot_id: str | None) -> Snapshot:
    [row] = workspace.read("SELECT body FROM snapshots WHERE dataset = ? AND id = ?", dataset_id, snapshot_id)
    return msgspec.json.decode(row["body"], type=Snapshot)


def everything(workspace: Workspace, dataset_id: str) -> bytes:
    """As JSON, for an export."""
    with workspace.reading() as connection:
        return msgspec.json.encode(_everything(connection, dataset_id))


def decoded(content: bytes) -> Everything:
    everything = msgspec.json.decode(content, type=Everything)
    if lacking := {it.snapshot for it in everything.answers} - {None, *everything.snapshots}:
        raise KeyError(lacking.pop())
    return everything


def adopt(transaction: sqlite3.Connection, dataset_id: str, theirs: Everything, versions: Mapping[int, int]) -> None:
    """An export's answers, but for those that are here already. `versions` are its models' numbers in this dataset."""
    seen = {
        key: msgspec.structs.replace(it, model_version=versions.get(it.model_version, it.model_version))
        for key, it in theirs.snapshots.items()
    }
    known = {
        (it.made_at, it.reviewer, msgspec.json.encode(it.answer)) for it in _everything(transaction, dataset_id).answers
    }
    for it in theirs.answers:
        if (it.made_at, it.reviewer, msgspec.json.encode(it.answer)) not in known:
            _insert(
                transaction, dataset_id, it.made_at, it.reviewer, [it.answer], seen.get(it.snapshot or ""), "An export"
            )


def _everything(connection: sqlite3.Connection, dataset_id: str) -> Everything:
    answers = connection.execute("SELECT * FROM answers WHERE dataset = ? ORDER BY number", (dataset_id,)).fetchall()
    snapshots = connection.execute("SELECT id, body FROM snapshots WHERE dataset = ? ORDER BY id", (dataset_id,))
    decoder = msgspec.json.Decoder(Answer)
    return Everything(
        [Given(row["made_at"], row["reviewer"], row["snapshot"], decoder.decode(row["body"])) for row in answers],
        {row["id"]: msgspec.json.decode(row["body"], type=Snapshot) for row in snapshots},
    )


def _insert(
    transaction: sqlite3.Connection,
    dataset_id: str,
    at: float,
    reviewer: str,
    answers: Sequence[Answer],
    seen: Snapshot | None,
    made_by: str,
) -> None:
    seen_id = seen and seen.id
    if seen:
        row = (dataset_id, seen_id, seen.metric, msgspec.json.encode(seen).decode())
        transaction.execute("INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?, ?)", row)
    transaction.executemany(
        "INSERT INTO answers (dataset, made_at, reviewer, kind, snapshot, body, made_by) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (dataset_id, at, reviewer, a.__struct_config__.tag, seen_id, msgspec.json.encode(a).decode(), made_by)
            for a in answers
        ],
    )
