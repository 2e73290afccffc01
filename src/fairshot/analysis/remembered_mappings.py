"""The last mapping that read a sheet, kept for the next sheet with those columns."""

import io
from collections.abc import Sequence
from pathlib import Path

import msgspec

from fairshot.ingest.own import mapping
from fairshot.ingest.own.mapping import SheetMapping
from fairshot.stats.folds import digest
from fairshot.workspace import Workspace, files


def folder(workspace: Workspace) -> Path:
    return workspace.folder / "mappings"


def by_layout(workspace: Workspace) -> dict[str, str]:
    """As JSON."""
    texts = (file.read_text("utf-8") for file in folder(workspace).glob("*.json"))
    return {mapping.from_json(text).layout: text for text in texts}


def meant_for(mappings: Sequence[str], layout: str, path: str) -> SheetMapping | None:
    return next((it for it in map(mapping.from_json, mappings) if it.offered_to(layout, path)), None)


def learn(workspace: Workspace, layout: str, path: str, mappings: Sequence[str]) -> None:
    if used := meant_for(mappings, layout, path):
        (kept := folder(workspace)).mkdir(exist_ok=True)
        text = msgspec.structs.replace(used, layout=layout, only="").to_json()
        (kept / files.keep(io.BytesIO(text.encode()), kept)).replace(kept / f"{digest(layout)}.json")
