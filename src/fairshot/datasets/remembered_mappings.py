"""The last mapping that read a sheet, kept for the next sheet with those columns."""

from collections.abc import Sequence
from typing import Any

import msgspec

from fairshot.ingest.sheets.own import mapping
from fairshot.ingest.sheets.own.mapping import SheetMapping
from fairshot.stats.folds import digest
from fairshot.workspace import Workspace
from fairshot.workspace.disk import seals


def by_layout(workspace: Workspace) -> dict[str, str]:
    """As JSON. One that is damaged is forgotten, so the analyst is asked again."""
    contents = (seals.unsealed(file.read_bytes()) for file in workspace.mappings_folder.glob("*.json"))
    return {mapping.from_json(text).layout: text for text in map(bytes.decode, filter(None, contents))}


def meant_for(mappings: Sequence[str], layout: str, path: str) -> SheetMapping | None:
    return next((it for it in map(mapping.from_json, mappings) if it.offered_to(layout, path)), None)


def used_by(file: Any, mappings: Sequence[str]) -> SheetMapping | None:
    """`file` is a row of the `files` table. If its dates showed their order, that is part of the mapping."""
    used = meant_for(mappings, file.layout, file.file)
    return used and msgspec.structs.replace(used, dates=file.dates if isinstance(file.dates, str) else used.dates)


def learn(workspace: Workspace, file: Any, mappings: Sequence[str]) -> None:
    """Not for a template: the next one is in metres again, or is asked about."""
    if (used := used_by(file, mappings)) and not mapping.is_template(file.layout.split()):
        earlier = meant_for(list(by_layout(workspace).values()), file.layout, file.file) if not used.dates else None
        text = msgspec.structs.replace(
            used, layout=file.layout, only="", dates=used.dates or (earlier and earlier.dates)
        )
        seals.write(workspace.mappings_folder / f"{digest(file.layout)}.json", text.to_json().encode())
