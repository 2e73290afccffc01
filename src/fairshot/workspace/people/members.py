"""Inviting people, changing their roles, removing them, and keeping a dataset to some of them."""

import secrets
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from fairshot.errors import FairshotError
from fairshot.roles import ADMIN, RIGHTS, Person, Right
from fairshot.spelling import folded
from fairshot.workspace import withdrawn
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.people import access, keys

LONGEST_NAME = 60


@dataclass(frozen=True)
class Member(Person):
    has_joined: bool  # whether they hold more than an invitation


def listed(workspace: Workspace) -> list[Member]:
    """In the order in which they came."""
    rows = workspace.read(
        """SELECT id, name, role, EXISTS (SELECT 1 FROM keys WHERE person = id AND kind != ?) FROM people
        WHERE NOT removed ORDER BY number""",
        keys.INVITATION,
    )
    return [Member(row[0], row[1], row[2], bool(row[3])) for row in rows]


def named(workspace: Workspace, name: str) -> Member:
    every = listed(workspace)
    if not (found := [it for it in every if folded(it.name) == folded(name)]):
        raise FairshotError(f"Nobody is called {name}. The people are: {', '.join(it.name for it in every)}.")
    return found[0]


def add(workspace: Workspace, name: str, role: str) -> str:
    """Their invitation."""
    name, person_id = _checked(name), secrets.token_hex(8)
    with access.changing(workspace, Right.ADMIN, None, f"invited {name} as {_known(role)}") as connection:
        _require_free(workspace, name)
        row = person_id, name, folded(name), role
        connection.execute("INSERT INTO people (id, name, folded_name, role) VALUES (?, ?, ?, ?)", row)
        return _invitation(connection, person_id)


def invite_again(workspace: Workspace, person: Person) -> str:
    """For another device, or in place of an invitation that was lost."""
    with access.changing(workspace, Right.ADMIN, None, f"invited {person.name} again") as connection:
        return _invitation(connection, person.id)


def rename(workspace: Workspace, person: Person, name: str) -> None:
    name = _checked(name)
    with access.changing(workspace, Right.ADMIN, None, f"renamed {person.name} to {name}") as connection:
        _require_free(workspace, name, person.id)
        sql = "UPDATE people SET name = ?, folded_name = ? WHERE id = ? AND name != ?"
        connection.execute(sql, (name, folded(name), person.id, name))


def set_role(workspace: Workspace, person: Person, role: str) -> None:
    with access.changing(workspace, Right.ADMIN, None, f"gave {person.name} the role {_known(role)}") as connection:
        connection.execute("UPDATE people SET role = ? WHERE id = ? AND role != ?", (role, person.id, role))
        _require_an_admin(connection)


def remove(workspace: Workspace, person: Person) -> None:
    """Their row stays, for what they made. Someone who is invited later under their name inherits nothing."""
    with access.changing(workspace, Right.ADMIN, None, f"removed {person.name}") as connection:
        connection.execute("UPDATE people SET removed = 1 WHERE id = ? AND NOT removed", (person.id,))
        _require_an_admin(connection)
        keys.withdraw(connection, workspace, person.id)
        withdrawn.record(workspace.folder, person.id)


def readers(workspace: Workspace, dataset_id: str) -> tuple[str, ...]:
    """The ids of those to whom it is kept; none if it is everybody's."""
    return tuple(row[0] for row in workspace.read("SELECT person FROM readers WHERE dataset = ?", dataset_id))


def keep_dataset_to(workspace: Workspace, dataset_id: str, person_ids: Collection[str]) -> None:
    kept_to = with_the_keeper(workspace, person_ids)
    with access.changing(workspace, Right.EDIT, dataset_id, keeping(workspace, "the dataset", kept_to)) as connection:
        if set(kept_to) != set(readers(workspace, dataset_id)):
            connection.execute("DELETE FROM readers WHERE dataset = ?", (dataset_id,))
            connection.executemany("INSERT INTO readers VALUES (?, ?)", [(dataset_id, it) for it in kept_to])


def with_the_keeper(workspace: Workspace, person_ids: Collection[str]) -> tuple[str, ...]:
    """Nobody shuts themselves out."""
    return tuple(sorted({*person_ids, access.person(workspace).id})) if person_ids else ()


def keeping(workspace: Workspace, what: str, kept_to: Collection[str]) -> str:
    """For the log."""
    names = ", ".join(it.name for it in listed(workspace) if it.id in kept_to)
    return f"kept {what} to {names}" if kept_to else f"opened {what} to everyone"


def _invitation(transaction: sqlite3.Connection, person_id: str) -> str:
    transaction.execute("DELETE FROM keys WHERE person = ? AND kind = ?", (person_id, keys.INVITATION))
    return keys.add(transaction, person_id, keys.INVITATION, keys.INVITATION_DAYS * keys.DAY_S)


def _require_an_admin(transaction: sqlite3.Connection) -> None:
    if not transaction.execute("SELECT 1 FROM people WHERE NOT removed AND role = ?", (ADMIN,)).fetchone():
        raise FairshotError("That would leave no admin. Make someone else one first.")


def _require_free(workspace: Workspace, name: str, but_for: str = "") -> None:
    if any(folded(it.name) == folded(name) and it.id != but_for for it in listed(workspace)):
        raise FairshotError(f"There is already someone called {name}. Invite them again, or give a fuller name.")


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise FairshotError(f"A person's name takes 1 to {LONGEST_NAME} printable characters.")
    return name


def _known(role: str) -> str:
    if role not in RIGHTS:
        raise FairshotError(f"A role is one of {', '.join(RIGHTS)}, not {role}.")
    return role
