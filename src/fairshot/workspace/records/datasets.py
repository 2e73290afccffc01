"""Named datasets. Each has one folder, under its id, so deleting it leaves none of its data behind."""

import secrets
import sqlite3
from contextlib import suppress

from fairshot.errors import FairshotError
from fairshot.roles import Right
from fairshot.spelling import folded
from fairshot.workspace.catalogue import BEFORE_UPGRADE, Workspace
from fairshot.workspace.disk import files
from fairshot.workspace.people import access

PARTS = ("uploads", "incoming", "models", "results", "clips")
DELETED = ".deleted"
TABLE_SETTING = "table "  # with a dataset's id, names the setting that describes its Any-sport table
_LONGEST_NAME = 80
_HAS_CHANGES = "EXISTS (SELECT 1 FROM changes WHERE dataset = datasets.id)"


def listed(workspace: Workspace) -> dict[str, str]:
    """Name -> id, the one that was changed last coming first. A dataset appears with its first finished import."""
    rows = workspace.read(
        "SELECT name, id FROM live_datasets JOIN changes ON dataset = id GROUP BY id ORDER BY max(number) DESC"
    )
    hidden = access.hidden_datasets(workspace)
    return {row["name"]: row["id"] for row in rows if row["id"] not in hidden}


def find(workspace: Workspace, name: str) -> tuple[str, str] | None:
    """The name as it is stored, and the id. Letter case and spacing do not matter."""
    rows = workspace.read(f"SELECT name, id FROM datasets WHERE folded_name = ? AND {_HAS_CHANGES}", folded(name))
    return next(((row[0], row[1]) for row in rows if row["id"] not in access.hidden_datasets(workspace)), None)


def reserve(workspace: Workspace, name: str) -> tuple[str, str]:
    """As `find`, for a dataset that is about to get files and may be new."""
    name = _checked(name)
    access.require(workspace, Right.EDIT)
    with workspace.transaction() as connection:
        connection.execute(
            "INSERT OR IGNORE INTO datasets VALUES (?, ?, ?)", (secrets.token_hex(8), name, folded(name))
        )
        connection.execute(
            f"UPDATE datasets SET name = ? WHERE folded_name = ? AND NOT {_HAS_CHANGES}", (name, folded(name))
        )
        row = connection.execute("SELECT name, id FROM datasets WHERE folded_name = ?", (folded(name),)).fetchone()
    if row["id"] in access.hidden_datasets(workspace):
        raise FairshotError(f"The name {name} is taken. Choose another.")
    make_folders(workspace, row["id"])
    return row["name"], row["id"]


def make_folders(workspace: Workspace, dataset_id: str) -> None:
    workspace.datasets_folder.mkdir(mode=0o700, exist_ok=True)
    for part in PARTS:
        (workspace.dataset_folder(dataset_id) / part).mkdir(parents=True, exist_ok=True)


def rename(workspace: Workspace, dataset_id: str, name: str) -> str:
    name = _checked(name)
    access.require(workspace, Right.EDIT, dataset_id)
    # An import that came to nothing may still hold the name.
    for row in workspace.read(
        f"""SELECT id FROM datasets WHERE folded_name = ? AND NOT {_HAS_CHANGES}
        AND NOT EXISTS (SELECT 1 FROM jobs WHERE dataset = datasets.id AND state = 'running')""",
        folded(name),
    ):
        erase(workspace, row["id"])
    try:
        with access.changing(workspace, Right.EDIT, dataset_id, f"renamed the dataset to {name}") as connection:
            sql = "UPDATE datasets SET name = ?, folded_name = ? WHERE id = ? AND name != ?"
            connection.execute(sql, (name, folded(name), dataset_id, name))
    except sqlite3.IntegrityError as error:
        raise FairshotError(f"There is already a dataset called {name}. Choose another name.") from error
    return name


def erase(workspace: Workspace, dataset_id: str) -> None:
    """For good. The mark comes first, so that the next start can finish a deletion that was cut short."""
    workspace.dataset_folder(dataset_id).with_suffix(DELETED).mkdir(parents=True, exist_ok=True)
    workspace.write("DELETE FROM datasets WHERE id = ?", dataset_id)
    workspace.write("DELETE FROM settings WHERE name = ?", TABLE_SETTING + dataset_id)
    finish_deleting(workspace, dataset_id)
    workspace.scrub()
    for copy in workspace.folder.glob(f"{BEFORE_UPGRADE}*"):  # it holds the dataset's reviews and links too
        files.remove(copy)


def finish_deleting(workspace: Workspace, dataset_id: str) -> None:
    folder = workspace.dataset_folder(dataset_id)
    if not workspace.read("SELECT 1 FROM datasets WHERE id = ?", dataset_id):
        with suppress(OSError):  # moved first, so that a job which is still running finds nowhere to write
            folder.rename(folder.with_suffix(DELETED) / dataset_id)
        if folder.exists():  # Windows moves nothing that is open, so the mark stays for the next start
            return
    files.remove(folder.with_suffix(DELETED))


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise FairshotError(f"A dataset's name needs 1 to {_LONGEST_NAME} characters; this one has {len(name)}.")
    return name
