"""A dataset as it stands, and the way to its tables and results."""

import contextlib
import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from fairshot import tables
from fairshot.datasets.stored_parts import Shelf, StoredPart
from fairshot.errors import BadFile, FairshotError, NeedsData
from fairshot.tables import Has
from fairshot.workspace import Workspace, results
from fairshot.workspace.jobs import Runner, Task
from fairshot.workspace.records import changes, datasets, uploads
from fairshot.workspace.records.changes import Change
from fairshot.workspace.results import Output, Result

if TYPE_CHECKING:
    from fairshot.ingest.assembly.assemble import Edits
    from fairshot.ingest.files.archives import Member
    from fairshot.ingest.parts import Source

# Part of the key of a dataset's tables: raise it when a reader's output changes, or the way that files are joined.
INGEST_VERSION = 5


@dataclass(frozen=True)
class Dataset:
    runner: Runner
    id: str
    name: str
    changes: tuple[Change, ...]

    @property
    def workspace(self) -> Workspace:
        return self.runner.workspace

    @property
    def folder(self) -> Path:
        return self.workspace.dataset_folder(self.id)

    @functools.cached_property
    def version(self) -> str:
        log = self.changes
        return results.key_for(
            "tables",
            INGEST_VERSION,
            changes.batches(log),
            changes.reread(log),
            changes.answers(log),
            changes.labels(log),
            changes.excluded(log),
            changes.merges(log),
        )

    def after(self, *made: Change) -> "Dataset":
        """As it would be with these changes."""
        return replace(self, changes=(*self.changes, *made))

    def as_it_is_now(self) -> "Dataset":
        return as_it_stands(self.runner, self.name, self.id)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """A canonical table other than actions, or `files` (what became of each), or `excluded_shots`."""
        return self._tables.table(name, columns)

    def rows(self, name: str, column: str, values: Sequence[str]) -> pd.DataFrame:
        """The rows of a `table` that have one of the `values` in `column`."""
        return self._tables.rows(name, column, values)

    def actions(
        self, columns: Sequence[str] | None = None, match_ids: Collection[str] | None = None
    ) -> Iterator[pd.DataFrame]:
        """The actions of a few whole matches at a time. With `match_ids`, only the parts that hold those are opened."""
        from fairshot.ingest.assembly.duplicates import from_kept
        from fairshot.ingest.assembly.merges import with_merges

        wanted = list(columns or tables.SCHEMAS["actions"].names)
        copies, errors = self.table("copies").query("kept"), changes.excluded(self.changes)
        if match_ids is not None:
            copies = copies[copies["match_id"].isin(match_ids)]
        sources = self.table("files", ["source"])["source"]
        overruled = self.table("overruled").set_index("action_id")["result"]
        ids = ["action_id", "result"] if errors or len(overruled) else []
        for part in self._parts_with(sources[sources.isin(copies["source"])].tolist()):
            read = part.arrow("actions", list(dict.fromkeys(["source", "match_id", *ids, *wanted]))).to_pandas()
            if ids:
                read = read[~read["action_id"].isin(errors)]
                read = read.assign(result=read["action_id"].map(overruled).astype("str").fillna(read["result"]))
            if len(kept := from_kept(read, copies)):
                yield with_merges(kept[wanted], changes.merges(self.changes))

    def fully_recorded(self) -> pd.DataFrame:
        """The matches with all their events, as opposed to their shots and little else."""
        return _fully_recorded(self.table("matches"), self.table("shots", ["match_id"]))

    @property
    def has(self) -> set[Has]:
        return set(map(Has, self._tables.facts["has"]))

    @property
    def providers(self) -> list[str]:
        return list(self._tables.facts["providers"])

    @property
    def simulated(self) -> bool:
        return tables.SIMULATED in self.providers

    def require(self, *needs: Has) -> None:
        for need in needs:
            if need not in self.has:
                raise NeedsData(f"{need}: {self.name} has none. Add {tables.SUPPLIED_BY[need]}.")

    def in_job(self, key: str, title: str, work: Callable[..., Output], *arguments: Any) -> Result:
        """The result of `work(dataset, *arguments)`, for work that is worth a progress bar."""
        return self.runner.get(Task(self.id, key, title, functools.partial(_with_runner, self, work, arguments)))

    def at_once(self, key: str, work: Callable[[], Output]) -> Result:
        """The result of `work()`, for work that is over before a process could start."""
        return results.once(self.workspace, self.id, key, work)

    @functools.cached_property
    def _tables(self) -> Result:
        return self.in_job(self.version, "Building the tables", _build_tables)

    def _parts_with(self, sources: Sequence[str], incoming: Path | None = None) -> list[StoredPart]:
        if not all(map((shelf := self._shelf(incoming)).__contains__, sources)):  # results are safe to delete
            found = (part for batch in readings(self, incoming) for part in batch)
            shelf.include(part.result for part in found)
        return shelf.parts(sources)

    def _shelf(self, incoming: Path | None = None) -> Shelf:
        return Shelf(self.workspace, self.id, INGEST_VERSION, lambda sources: self._parts_with(sources, incoming))

    def foundations(self) -> set[str] | None:
        """The keys of the tables, and of the parts that they are built from. None until they have been built."""
        if built := results.find(self.workspace, self.id, self.version):
            with contextlib.suppress(results.Lost):
                sources, shelf = built.arrow("sources")["source"].to_pylist(), self._shelf()
                return {built.key, *(part.result.key for part in shelf.parts(filter(shelf.__contains__, sources)))}
        return None


def open_dataset(runner: Runner, name: str) -> Dataset:
    found = datasets.find(runner.workspace, name)
    if found is None:
        known = ", ".join(datasets.listed(runner.workspace)) or "none"
        raise FairshotError(f"There is no dataset called {name}. The workspace has: {known}.")
    return as_it_stands(runner, *found)


def as_it_stands(runner: Runner, name: str, dataset_id: str) -> Dataset:
    log = changes.log(runner.workspace, dataset_id)
    return Dataset(runner, dataset_id, name, tuple(entry.change for entry in log if not entry.undone))


def readings(dataset: Dataset, incoming: Path | None = None) -> list[list[StoredPart]]:
    """What the readers made of each batch of uploads, some of which may still be `incoming`."""
    from fairshot.ingest import parts
    from fairshot.ingest.providers import pairs
    from fairshot.ingest.sheets.own.reader import TEMPLATES_IN_METRES

    found, halves, shelf = [], [], dataset._shelf(incoming)
    for batch in changes.batches(dataset.changes):
        sources = []
        for upload in batch:
            file = dataset.folder / "uploads" / upload.sha256
            file = incoming / upload.sha256 if incoming and (incoming / upload.sha256).exists() else file
            mappings = (*upload.mappings, *[TEMPLATES_IN_METRES.to_json()] * upload.templates_in_metres)
            sources += [
                parts.Source(upload.name, upload.sha256, file, member, mappings, upload.encoding_of(member.path))
                for member in _members(file, upload.name)
            ]
        found.append(_read(dataset, shelf, sources))
        waiting = {half.pop("source"): pairs.Half(**half) for part in found[-1] for half in part.halves}
        halves.append(
            [replace(source, half=waiting[source.id]) for source in sources if waiting and source.id in waiting]
        )
    return [[*alone, *_read(dataset, shelf, paired)] for alone, paired in zip(found, parts.paired(halves), strict=True)]


def _members(file: Path, name: str) -> list["Member"]:
    """An upload that had files when it was imported, and now has none or cannot be opened, is damaged."""
    from fairshot.ingest.files import archives

    with contextlib.suppress(BadFile, OSError):
        if members := archives.members(file, name):
            return members
    return archives.members(uploads.checked(file, name), name)


def _read(dataset: Dataset, shelf: Shelf, sources: Sequence["Source"]) -> list[StoredPart]:
    """Only the sources that are not on the shelf yet are read."""
    from fairshot.ingest import parts

    unread = parts.split([source for source in sources if source.id not in shelf])
    for source in (it for part in unread for one in part for it in (one, one.partner) if it):
        if source.stored_at.parent == dataset.folder / "uploads":  # incoming ones were hashed as they were copied
            uploads.checked(source.stored_at, source.upload)
    with contextlib.closing(parts.read_parts(unread)) as reading:  # a cancelled job lets its workers go at once
        for done, read in enumerate(reading, start=1):
            shelf.store(read)
            dataset.runner.report(0.9 * done / len(unread))
    return shelf.parts(source.id for source in sources)


def _with_runner(dataset: Dataset, work: Callable[..., Output], arguments: tuple[Any, ...], runner: Runner) -> Output:
    return work(replace(dataset, runner=runner), *arguments)


def _build_tables(dataset: Dataset) -> Output:
    from fairshot.ingest import parts
    from fairshot.ingest.assembly import assemble

    stored = [(batch, part) for batch, found in enumerate(readings(dataset)) for part in found]
    read = {
        name: pa.concat_tables([schema.empty_table(), *(part.arrow(name) for _, part in stored)])
        .combine_chunks()
        .to_pandas()
        for name, schema in parts.SCHEMAS.items()
        if name not in ("actions", "halves", "mappings")
    }
    read["files"]["batch"] = [batch for batch, part in stored for _ in part.sources]
    read["files"] = read["files"][read["files"]["status"] != parts.WAITING]
    built = assemble.assemble(read, _edits(dataset.changes, read["files"]))
    errors = built["shots"]["shot_id"].isin(changes.excluded(dataset.changes))
    built |= {"shots": built["shots"][~errors], "excluded_shots": built["shots"][errors]}
    built["sources"] = pd.DataFrame({"source": sorted({it for _, part in stored for it in part.sources})}, dtype="str")
    return Output(built, {"has": _has(built), "providers": sorted(set(built["matches"]["provider"]))})


def _edits(log: Sequence[Change], files: pd.DataFrame) -> "Edits":
    """The log names a file by its upload and its path, and the tables name it by its source."""
    from fairshot.ingest.assembly import assemble, overlaps

    source = {changes.File(it.sha256, it.file): it.source for it in files.itertuples()}
    old = {upload.sha256 for upload in changes.uploads(log).values() if upload.format_1}
    return assemble.Edits(
        changes.labels(log),
        changes.merges(log),
        [
            overlaps.Answer(word, source[it.later], source[it.earlier], frozenset(it.rows))
            for word, it in changes.answers(log)
            if it.later in source and it.earlier in source
        ],
        [source[file] for file in source.keys() - set(changes.reread(log)) if file.sha256 in old],
    )


def _fully_recorded(matches: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    counts = shots["match_id"].value_counts().reindex(matches["match_id"], fill_value=0).to_numpy()
    return matches[matches["actions"] > 2 * counts]


def _has(built: dict[str, pd.DataFrame]) -> list[Has]:
    shots, matches = built["shots"], built["matches"]
    present = {
        Has.SHOTS: len(shots),
        Has.OUTCOMES: shots["goal"].count(),
        Has.FREEZE_FRAMES: len(built["freeze_frames"]),
        Has.PLACEMENT: shots["end_y"].count(),
        Has.ALL_EVENTS: len(_fully_recorded(matches, shots)),
        Has.MINUTES: len(built["appearances"]) + len(built["player_seasons"]),
        Has.DATES: matches["date"].count(),
        Has.PROVIDER_XG: shots["provider_xg"].count(),
        Has.TOTALS: len(built["totals"]),
    }
    return [has for has, count in present.items() if count]
