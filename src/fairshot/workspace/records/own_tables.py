"""Tables that were uploaded to be analysed alone.

Each has a dataset's folder, results, jobs and links, and no log of changes, which keeps it off the list of datasets.
"""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

import msgspec

from fairshot.roles import Right
from fairshot.spelling import numbered
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.disk import files
from fairshot.workspace.people import access
from fairshot.workspace.records import datasets, deleted, uploads

_LONGEST_NAME = 60


@dataclass(frozen=True)
class TableFile:
    dataset_id: str
    name: str
    sha256: str
    encoding: str | None = None  # if the analyst has chosen one

    def path(self, workspace: Workspace) -> Path:
        return uploads.checked(workspace.dataset_folder(self.dataset_id) / "uploads" / self.sha256, self.name)


def listed(workspace: Workspace, deleted_too: bool = False) -> list[TableFile]:
    """The newest first."""
    among = "datasets" if deleted_too else "live_datasets"
    sql = f"SELECT value FROM settings JOIN {among} ON settings.name = ? || id ORDER BY settings.rowid DESC"
    return [msgspec.json.decode(row["value"], type=TableFile) for row in workspace.read(sql, datasets.TABLE_SETTING)]


def keep(workspace: Workspace, file_name: str, content: bytes) -> TableFile:
    """The same bytes are kept once. Other bytes under a name that is taken get a number, so bookmarks stay true."""
    sha256, known = hashlib.sha256(content).hexdigest(), listed(workspace)
    if same := [kept for kept in known if kept.sha256 == sha256]:
        if not files.is_intact(file := workspace.dataset_folder(same[0].dataset_id) / "uploads" / sha256):
            datasets.make_folders(workspace, same[0].dataset_id)
            files.keep(io.BytesIO(content), file.parent)
        return same[0]
    stem = " ".join(file_name.split())[-_LONGEST_NAME:]
    name = next(name for name in numbered(stem) if name not in {kept.name for kept in known})
    _, dataset_id = datasets.reserve(workspace, f"{name} [{sha256[:8]}]")
    files.keep(io.BytesIO(content), workspace.dataset_folder(dataset_id) / "uploads")
    kept = TableFile(dataset_id, name, sha256)
    record(workspace, kept)
    return kept


def record(workspace: Workspace, kept: TableFile) -> None:
    with access.changing(workspace, Right.EDIT, kept.dataset_id, f"stored the table {kept.name}") as connection:
        row = datasets.TABLE_SETTING + kept.dataset_id, msgspec.json.encode(kept).decode()
        connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", row)


def delete(workspace: Workspace, kept: TableFile) -> None:
    deleted.delete_dataset(workspace, kept.dataset_id, f"the table {kept.name}", Right.EDIT)
