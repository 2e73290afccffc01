"""What has been read already. A file is read once, whichever other files it comes with later."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fairshot.workspace import Workspace, results
from fairshot.workspace.results import Output, Result

KIND = "read"
# By a file's hash and the columns asked for. Most of a part's tables are empty, and the very same file in every part.
_empty: dict[object, pa.Table] = {}


@dataclass(frozen=True)
class StoredPart:
    """Those of a stored part's sources that were asked for."""

    result: Result
    sources: frozenset[str]
    again: Callable[[Sequence[str]], list["StoredPart"]] = field(compare=False, repr=False)

    @property
    def halves(self) -> list[dict[str, Any]]:
        return [dict(half) for half in self.result.facts["halves"] if half["source"] in self.sources]

    def arrow(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        try:
            return self._arrow(name, columns)
        except results.Lost:  # damaged or pruned; its sources may come back in other parts
            return pa.concat_tables([part._arrow(name, columns) for part in self.again(sorted(self.sources))])

    def _arrow(self, name: str, columns: Sequence[str] | None) -> pa.Table:
        if (known := (self.result.hashes[name], columns and tuple(columns))) in _empty:
            return _empty[known]
        if len(self.sources) == len(self.result.facts["sources"]):
            if not len(table := self.result.arrow(name, columns)):
                _empty[known] = table
            return table
        table = self.result.arrow(name, columns and list(dict.fromkeys([*columns, "source"])))
        table = table.filter(pc.is_in(table["source"], pa.array(self.sources, pa.string())))
        return table.select(columns) if columns else table


class PartCache:
    """A dataset's parts that one `version` of the readers made. `again` reads sources whose part has gone."""

    def __init__(
        self, workspace: Workspace, dataset_id: str, version: int, again: Callable[[Sequence[str]], list[StoredPart]]
    ) -> None:
        self._workspace, self._dataset_id, self._version, self._again = workspace, dataset_id, version, again
        self._part_with: dict[str, Result] = {}
        kept = results.under(workspace, dataset_id, KIND)
        self.include(part for part in kept if part.key == self._key(part.facts.get("sources", [])))

    def include(self, parts: Iterable[Result]) -> None:
        for part in parts:
            self._part_with.update(dict.fromkeys(part.facts["sources"], part))

    def __contains__(self, source: str) -> bool:
        return source in self._part_with

    def store(self, read: dict[str, pa.Table]) -> None:
        sources = read["files"]["source"].to_pylist()
        output = Output(read, {"sources": sources, "halves": read["halves"].to_pylist()})
        self.include([results.store(self._workspace, self._dataset_id, self._key(sources), output)])

    def parts(self, sources: Iterable[str]) -> list[StoredPart]:
        """In the order of their first sources."""
        asked: dict[str, list[str]] = {}
        for source in sources:
            asked.setdefault(self._part_with[source].key, []).append(source)
        return [StoredPart(self._part_with[own[0]], frozenset(own), self._again) for own in asked.values()]

    def _key(self, sources: Sequence[str]) -> str:
        return results.key_for(KIND, self._version, "sources", sources)
