"""`fairshot backup`, `fairshot restore` and `fairshot prune`."""

import argparse

from fairshot.datasets import pruning
from fairshot.errors import FairshotError
from fairshot.presentation.wording import count
from fairshot.shell.cli.inputs import opened
from fairshot.shell.cli.output import PARTLY_BAD, note
from fairshot.workspace import Workspace, backup


def back_up(arguments: argparse.Namespace) -> int:
    summary = backup.back_up(_existing(), arguments.file)
    note(
        f"Backed up {count(len(summary.datasets), 'dataset')} to {arguments.file} "
        f"({_megabytes(arguments.file.stat().st_size)}). It holds the key and all the data, so keep it private."
    )
    return _status(summary)


def restore(arguments: argparse.Namespace) -> int:
    workspace = Workspace.at()
    summary = backup.restore(arguments.file, workspace)
    note(f"Restored {count(len(summary.datasets), 'dataset')} to {workspace.folder}.")
    if summary.links_kept_shut:
        note(f"{count(summary.links_kept_shut, 'link was', 'links were')} revoked since the backup, and will not open.")
    if summary.key_changed:
        note("The key was changed since the backup, and is not restored. “fairshot key” prints the address.")
    if summary.set_aside:
        note(f"The workspace that was there is now in {summary.set_aside}. Delete that when you no longer need it.")
    return _status(summary)


def prune(arguments: argparse.Namespace) -> int:
    pruned = pruning.prune(_existing(), arguments.all)
    note(
        f"Removed {count(pruned.removed, 'stored result')} ({_megabytes(pruned.bytes_removed)}), "
        f"and kept {_megabytes(pruned.bytes_left)}. Any that is wanted again is computed again."
    )
    return 0


def _existing() -> Workspace:
    workspace = Workspace.at()
    if not workspace.catalogue.exists() and not workspace.datasets_folder.exists():
        raise FairshotError(f"There is no workspace in {workspace.folder}. FAIRSHOT_HOME names another folder.")
    return opened()


def _status(summary: backup.Summary) -> int:
    for lacking in summary.lacks:
        note(f"fairshot: the backup lacks {lacking}, which was damaged or missing in the workspace.")
    return PARTLY_BAD if summary.lacks else 0


def _megabytes(size: int) -> str:
    return f"{size / 10**6:,.1f} MB"
