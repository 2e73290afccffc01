"""What has been read already. A file is read once, whichever other files it comes with later."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fairshot.workspace import Workspace, results
from fairshot.workspace.results import Output, Result

_KIND = "read"


@dataclass(frozen=True)
class StoredPart:
    """Those of a stored part's sources that were asked for."""

    result: Result
    sources: frozenset[str]

    @property
    def halves(self) -> list[dict[str, Any]]:
        return [dict(half) for half in self.result.facts["halves"] if half["source"] in self.sources]

    def arrow(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        if len(self.sources) == len(self.result.facts["sources"]):
            return self.result.arrow(name, columns)
        table = self.result.arrow(name, columns and list(dict.fromkeys([*columns, "source"])))
        table = table.filter(pc.is_in(table["source"], pa.array(self.sources, pa.string())))
        return table.select(columns) if columns else table


class Shelf:
    """A dataset's parts that one `version` of the readers made."""

    def __init__(self, workspace: Workspace, dataset_id: str, version: int) -> None:
        self._workspace, self._dataset_id, self._version = workspace, dataset_id, version
        self._part_with: dict[str, Result] = {}
        for folder in sorted((workspace.dataset_folder(dataset_id) / "results").glob(f"{_KIND}-*")):
            part = results.find(workspace, dataset_id, folder.name)
            if part and part.key == self._key(part.facts.get("sources", [])):
                self._part_with.update(dict.fromkeys(part.facts["sources"], part))

    def __contains__(self, source: str) -> bool:
        return source in self._part_with

    def store(self, read: dict[str, pa.Table]) -> None:
        sources = read["files"]["source"].to_pylist()
        output = Output(read, {"sources": sources, "halves": read["halves"].to_pylist()})
        part = results.store(self._workspace, self._dataset_id, self._key(sources), output)
        self._part_with.update(dict.fromkeys(sources, part))

    def parts(self, sources: Iterable[str]) -> list[StoredPart]:
        """In the order of their first sources."""
        asked: dict[str, list[str]] = {}
        for source in sources:
            asked.setdefault(self._part_with[source].key, []).append(source)
        return [StoredPart(self._part_with[own[0]], frozenset(own)) for own in asked.values()]

    def _key(self, sources: Sequence[str]) -> str:
        return results.key_for(_KIND, self._version, "sources", sources)
