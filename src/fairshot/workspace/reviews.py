"""What people have entered about a dataset. Answers are only ever added, so nobody overwrites another's."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from fairshot.errors import FairshotError
from fairshot.workspace.catalogue import Workspace

MARKS = ("agree", "unsure", "disagree")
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


class Video(Struct, frozen=True, tag="video"):
    match_id: str
    address: str
    kick_offs_s: tuple[int | None, ...]


Answer = Mark | Pair | Ranking | Guess | Claim | Video
A = TypeVar("A", Mark, Pair, Ranking, Guess, Claim, Video)


@dataclass(frozen=True)
class Entered(Generic[A]):
    number: int
    made_at: float
    reviewer: str
    snapshot_id: str | None
    answer: A


def checked_name(reviewer: str) -> str:
    if not reviewer.strip():
        raise FairshotError("Give the reviewer's name first.")
    return " ".join(reviewer.split())[:LONGEST_NAME]


def enter(
    workspace: Workspace, dataset_id: str, reviewer: str, answers: Sequence[Answer], seen: Snapshot | None = None
) -> None:
    """All of them, or none."""
    seen_id = seen and seen.id
    with workspace.transaction() as connection:
        if seen:
            row = (dataset_id, seen_id, seen.metric, msgspec.json.encode(seen).decode())
            connection.execute("INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?, ?)", row)
        connection.executemany(
            "INSERT INTO answers (dataset, made_at, reviewer, kind, snapshot, body) VALUES (?, ?, ?, ?, ?, ?)",
            [
                (dataset_id, time.time(), reviewer, a.__struct_config__.tag, seen_id, msgspec.json.encode(a).decode())
                for a in answers
            ],
        )


def entered(workspace: Workspace, dataset_id: str, kind: type[A], metric: str | None = None) -> list[Entered[A]]:
    """Oldest first."""
    rows = workspace.read(
        """SELECT number, made_at, reviewer, snapshot, answers.body FROM answers
        LEFT JOIN snapshots ON snapshots.dataset = answers.dataset AND id = snapshot
        WHERE answers.dataset = ? AND kind = ? AND (? IS NULL OR metric = ?) ORDER BY number""",
        *(dataset_id, kind.__struct_config__.tag, metric, metric),
    )
    return [Entered(row[0], row[1], row[2], row[3], msgspec.json.decode(row[4], type=kind)) for row in rows]


def snapshot(workspace: Workspace, dataset_id: str, snapshot_id: str | None) -> Snapshot:
    [row] = workspace.read("SELECT body FROM snapshots WHERE dataset = ? AND id = ?", dataset_id, snapshot_id)
    return msgspec.json.decode(row["body"], type=Snapshot)


def everything(workspace: Workspace, dataset_id: str) -> bytes:
    """As JSON, for an export."""
    answers = workspace.read("SELECT * FROM answers WHERE dataset = ? ORDER BY number", dataset_id)
    snapshots = workspace.read("SELECT id, body FROM snapshots WHERE dataset = ?", dataset_id)
    return msgspec.json.encode(
        {
            "fairshot_answers": [
                {key: row[key] for key in ("made_at", "reviewer", "snapshot")} | {"answer": msgspec.Raw(row["body"])}
                for row in answers
            ],
            "snapshots": {row["id"]: msgspec.Raw(row["body"]) for row in snapshots},
        }
    )
