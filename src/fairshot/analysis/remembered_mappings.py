"""The last mapping that read a sheet, kept for the next sheet with those columns."""

from collections.abc import Sequence

import msgspec

from fairshot.ingest.own import mapping
from fairshot.ingest.own.mapping import SheetMapping
from fairshot.stats.folds import digest
from fairshot.workspace import Workspace, seals


def by_layout(workspace: Workspace) -> dict[str, str]:
    """As JSON. One that is damaged is forgotten, so the analyst is asked again."""
    contents = (seals.unsealed(file.read_bytes()) for file in workspace.mappings_folder.glob("*.json"))
    return {mapping.from_json(text).layout: text for text in map(bytes.decode, filter(None, contents))}


def meant_for(mappings: Sequence[str], layout: str, path: str) -> SheetMapping | None:
    return next((it for it in map(mapping.from_json, mappings) if it.offered_to(layout, path)), None)


def learn(workspace: Workspace, layout: str, path: str, mappings: Sequence[str]) -> None:
    if used := meant_for(mappings, layout, path):
        text = msgspec.structs.replace(used, layout=layout, only="").to_json()
        seals.write(workspace.mappings_folder / f"{digest(layout)}.json", text.encode())
