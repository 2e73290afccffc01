"""Shared links. Each holds its own frozen page, which does not open while its dataset is deleted."""

import gzip
import secrets
import time
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from fairshot.errors import FairshotError
from fairshot.roles import Right
from fairshot.workspace import withdrawn
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.disk import files
from fairshot.workspace.people import access

REPORT, REVIEW, BLIND_REVIEW, SCOUTING = "report", "review", "blind review", "scout's form"
DOCUMENT = "link"  # the kind of the document that is kept under a report's token
USUAL_DAYS, MOST_DAYS = 30, 3_650
MOST_REPLIES = 200  # to one review, so that a link cannot fill the disk
_TOKEN_BYTES = 24
_DAY_S = 24 * 3600
_OPEN_CLIPS = "clips JOIN links USING (token) WHERE NOT revoked AND expires_at > ?"


@dataclass(frozen=True)
class Link:
    token: str
    dataset_id: str
    dataset_name: str
    kind: str
    title: str
    recipient: str
    made_at: float
    expires_at: float
    revoked: bool
    views: int
    replies: int
    made_by: str  # as for `access.names`

    @property
    def live(self) -> bool:
        return not self.revoked and time.time() < self.expires_at


@dataclass(frozen=True)
class Opened:
    dataset_id: str
    kind: str
    gzipped: bytes  # a report's HTML, or a review's JSON


def make(
    workspace: Workspace,
    dataset_id: str,
    kind: str,
    title: str,
    recipient: str,
    days: int,
    content: bytes,
    clips: Collection[str] = (),
) -> Link:
    """`clips` are files that have been kept in the dataset's `clip_folder`."""
    if not 1 <= days <= MOST_DAYS:
        raise FairshotError(f"A link lasts 1 to {MOST_DAYS:,} days, not {days}.")
    token, now, packed = secrets.token_urlsafe(_TOKEN_BYTES), time.time(), gzip.compress(content)
    row = token, dataset_id, kind, title.strip(), recipient.strip(), now, now + days * _DAY_S
    what = f"shared “{title.strip()}”" + f" with {recipient.strip()}" * bool(recipient.strip())
    with access.changing(workspace, Right.SHARE, dataset_id, what) as connection:
        connection.execute(
            """INSERT INTO links
            (token, dataset, kind, title, recipient, made_at, expires_at, content_crc, content, made_by)
            VALUES (?,?,?,?,?,?,?,?,?,?)""",
            (*row, zlib.crc32(packed), packed, access.person(workspace).id),
        )
        connection.executemany("INSERT INTO clips VALUES (?, ?)", [(token, sha256) for sha256 in set(clips)])
    return next(link for link in listed(workspace) if link.token == token)


def clip_folder(workspace: Workspace, dataset_id: str) -> Path:
    return workspace.dataset_folder(dataset_id) / "clips"


def open_clip(workspace: Workspace, token: str, sha256: str) -> Path | None:
    """Only one of this link's own, while the link is open."""
    rows = workspace.read(
        f"SELECT dataset FROM {_OPEN_CLIPS} AND token = ? AND sha256 = ? AND dataset IN (SELECT id FROM live_datasets)",
        *(time.time(), token, sha256),
    )
    return next(filter(Path.is_file, (clip_folder(workspace, row["dataset"]) / sha256 for row in rows)), None)


def clips_in_use(workspace: Workspace) -> set[Path]:
    rows = workspace.read(f"SELECT dataset, sha256 FROM {_OPEN_CLIPS}", time.time())
    return {clip_folder(workspace, row["dataset"]) / row["sha256"] for row in rows}


def listed(workspace: Workspace) -> list[Link]:
    """The newest first. A link may hold a secret, so only its maker and the admins are shown it."""
    person, hidden = access.person(workspace), access.hidden_datasets(workspace)
    rows = workspace.read(
        """SELECT token, id, name, kind, title, recipient, made_at, expires_at, revoked, views, replies, made_by
        FROM links JOIN live_datasets ON dataset = id WHERE ? OR made_by = ? ORDER BY made_at DESC""",
        person.may(Right.ADMIN),
        person.id,
    )
    return [Link(*row) for row in rows if row["id"] not in hidden]


def open_link(workspace: Workspace, token: str) -> Opened | None:
    """None alike for a link that is unknown, expired, revoked or damaged. Browsers do not check gzip's own sum."""
    rows = workspace.read(
        """SELECT dataset, kind, content, content_crc FROM links JOIN live_datasets ON dataset = id
        WHERE token = ? AND NOT revoked AND expires_at > ?""",
        token,
        time.time(),
    )
    return next((Opened(*row[:3]) for row in rows if zlib.crc32(row["content"]) == row["content_crc"]), None)


def revoke(workspace: Workspace, token: str) -> None:
    in_use, person = clips_in_use(workspace), access.require(workspace, Right.SHARE)
    for row in workspace.read("SELECT dataset, title, made_by FROM links WHERE token = ? AND NOT revoked", token):
        right = Right.SHARE if row["made_by"] == person.id else Right.ADMIN
        with access.changing(workspace, right, row["dataset"], f"revoked the link “{row['title']}”") as connection:
            withdrawn.record(workspace.folder, token)
            connection.execute("UPDATE links SET revoked = 1, content = x'' WHERE token = ?", (token,))
            connection.execute("DELETE FROM saved WHERE kind = ? AND folded_name = ?", (DOCUMENT, token))
    for file in in_use - clips_in_use(workspace):
        files.remove(file)
    workspace.scrub()


def count_views(workspace: Workspace, views: Mapping[str, int]) -> None:
    with workspace.transaction() as connection:
        connection.executemany(
            "UPDATE links SET views = views + ? WHERE token = ?", [(n, token) for token, n in views.items()]
        )


def check_room_for_reply(workspace: Workspace, token: str) -> None:
    if not workspace.read("SELECT 1 FROM links WHERE token = ? AND replies < ?", token, MOST_REPLIES):
        raise FairshotError("This review has had all the answers that it can take. Ask the analyst for a new link.")


def count_reply(workspace: Workspace, token: str) -> None:
    workspace.write("UPDATE links SET replies = replies + 1 WHERE token = ?", token)
