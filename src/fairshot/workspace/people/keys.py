"""What signs a person in. Only a hash is stored, so a key is seen once: when it is made."""

import secrets
import sqlite3
import time
from dataclasses import dataclass

from fairshot.roles import Person, Right
from fairshot.workspace import withdrawn
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.people import access

KEY, INVITATION, BROWSER = "key", "invitation", "browser"
INVITATION_DAYS = 7
DAY_S = 24 * 3600
BROWSER_S = 365 * DAY_S
_KEY_BYTES = 32


@dataclass(frozen=True)
class Holder:
    person: Person
    kind: str


def make(workspace: Workspace, lasts_s: float | None = None) -> str:
    """Another key for whoever is acting. Their earlier ones go on working."""
    with workspace.transaction() as connection:
        return add(connection, access.person(workspace).id, KEY, lasts_s)


def add(transaction: sqlite3.Connection, person_id: str, kind: str, lasts_s: float | None) -> str:
    key, now = secrets.token_urlsafe(_KEY_BYTES), time.time()
    transaction.execute("DELETE FROM keys WHERE expires_at < ?", (now,))
    row = withdrawn.digest(key), person_id, kind, lasts_s and now + lasts_s
    transaction.execute("INSERT INTO keys VALUES (?, ?, ?, ?)", row)
    return key


def holder(workspace: Workspace, key: str) -> Holder | None:
    rows = workspace.read(
        """SELECT id, name, role, kind FROM keys JOIN people ON person = id
        WHERE sha256 = ? AND NOT removed AND (expires_at IS NULL OR expires_at > ?)""",
        withdrawn.digest(key),
        time.time(),
    )
    return Holder(Person(*rows[0][:3]), rows[0]["kind"]) if rows else None


def sign_in(workspace: Workspace, key: str) -> str | None:
    """A key of its own for a browser's cookie. An invitation is spent by it."""
    with workspace.transaction() as connection:
        if not (it := holder(workspace, key)):
            return None
        if it.kind == INVITATION:
            connection.execute("DELETE FROM keys WHERE sha256 = ?", (withdrawn.digest(key),))
            access.record(connection, it.person, None, "used their invitation")
        return add(connection, it.person.id, BROWSER, BROWSER_S)


def sign_out(workspace: Workspace, key: str) -> None:
    withdrawn.record(workspace.folder, key)
    workspace.write("DELETE FROM keys WHERE sha256 = ?", withdrawn.digest(key))


def change(workspace: Workspace, but_for: str = "") -> str:
    """A new key for whoever is acting, in place of all their others. It signs out their browsers, `but_for` one."""
    with access.changing(workspace, Right.ENTER, None, "changed their key") as connection:
        own = access.person(workspace).id
        withdraw(connection, workspace, own, but_for)
        return add(connection, own, KEY, None)


def withdraw(transaction: sqlite3.Connection, workspace: Workspace, person_id: str, but_for: str = "") -> None:
    sql = "DELETE FROM keys WHERE person = ? AND sha256 != ? RETURNING sha256"
    for row in transaction.execute(sql, (person_id, withdrawn.digest(but_for))).fetchall():
        withdrawn.record_digest(workspace.folder, row["sha256"])


def cookie_name(workspace: Workspace) -> str:
    """Browsers share cookies between ports, so each workspace's has a name of its own."""
    return str(workspace.setting("cookie"))
