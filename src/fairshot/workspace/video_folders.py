"""The folders whose videos the app may read. They are named on the command line, which takes this computer's login."""

import itertools
import json
import os
from pathlib import Path

from fairshot.errors import FairshotError
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.people import access

TYPES = dict.fromkeys((".mp4", ".m4v", ".mov"), "video/mp4") | dict.fromkeys((".webm", ".mkv"), "video/webm")
HOW_TO_NAME = "Whoever runs Fairshot names one with “fairshot video-folders --add FOLDER”."
ROUTE = "/video"  # at which the app plays them
_SETTING = "video folders"
_MOST_LOOKED_AT = 5_000


def named(workspace: Workspace) -> list[Path]:
    return [Path(folder) for folder in json.loads(workspace.setting(_SETTING) or "[]")]


def add(workspace: Workspace, folder: Path) -> None:
    if not folder.is_dir():
        raise FairshotError(f"{folder}: there is no such folder.")
    _store(workspace, {*named(workspace), folder.resolve()})


def remove(workspace: Workspace, folder: Path) -> None:
    if folder.resolve() not in named(workspace):
        raise FairshotError(f"{folder} is not one of the video folders.")
    _store(workspace, set(named(workspace)) - {folder.resolve()})


def readable(workspace: Workspace, path: str) -> Path:
    """The file itself, wherever links lead. A relative path starts from a folder. Of files outside, nothing is told."""
    given, folders = Path(os.path.expanduser(path.replace("\0", ""))), named(workspace)  # noqa: PTH111
    file = next(filter(Path.is_file, (folder / given for folder in folders)), given).resolve()
    if not any(file.is_relative_to(folder) for folder in folders):
        raise FairshotError(f"{path} is not in a video folder. {HOW_TO_NAME}")
    if file.suffix.lower() not in TYPES:
        raise FairshotError(f"{file.name} is not a video that browsers play. Save it as MP4, with H.264.")
    if not file.is_file():
        raise FairshotError(f"{path}: there is no such file. If it has moved, attach it again.")
    return file


def videos(workspace: Workspace) -> list[str]:
    """Those in the folders, as far as a quick look finds them."""
    seen = (file for folder in named(workspace) for file in itertools.islice(folder.rglob("*"), _MOST_LOOKED_AT))
    return sorted(str(file) for file in seen if file.suffix.lower() in TYPES and not file.name.startswith("."))


def _store(workspace: Workspace, folders: set[Path]) -> None:
    access.change_setting(workspace, _SETTING, json.dumps(sorted(map(str, folders))), "changed the video folders")
